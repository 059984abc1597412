#include <filesystem>
#include <map>

#include "perfd/http/api.hpp"
#include "perfd/http/guard.hpp"
#include "perfd/process/self.hpp"
#include "perfd/service/alerts/survey.hpp"
#include "perfd/store/outbox.hpp"
#include "perfd/support/collect.hpp"

namespace perfd::http {
namespace {

/// Prometheus's text format.
class Exposition {
 public:
  Exposition& family(std::string name, const char* type, const char* help) {
    name_ = std::move(name);
    text += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    return *this;
  }
  void sample(std::uintmax_t value, const std::string& labels = {}) {
    text += fmt::format("{}{} {}\n", name_, labels, value);
  }
  template <Spelled State>
  void by_state(const Connection& db, std::size_t (*count)(const Connection&, State)) {
    for (const char* state : spellings_of(State{})) {
      sample(count(db, *parse_spelling<State>(state)), fmt::format("{{state=\"{}\"}}", state));
    }
  }

  std::string text;

 private:
  std::string name_;
};

}  // namespace

Response get_health(Service&, const Request&) {
  return json_response({{"status", "ok"}, {"version", PERFD_VERSION}});
}

Response get_session(Service& service, const Request& request) {
  Json json{{"caller", nullptr}, {"role", nullptr}, {"refusal", nullptr}};
  const std::string secret = bearer_secret(request);
  if (secret.empty()) return json_response(json);
  if (const std::optional<Token> token = service.access.identify(secret); !token) {
    json["refusal"] = service.access.refusal_of(secret);
  } else if (token->role == Role::job) {
    json["refusal"] = "this token is good only for a worker's job";
  } else {
    json.update({{"caller", token->name}, {"role", spelling(token->role)}});
  }
  return json_response(json);
}

Response get_status(Service& service, const Request& request) {
  const ProjectSettings& project = project_named(service, parameter(request, "project")).settings();
  const std::vector<Dispatcher::Activity> activities = service.dispatcher.activities();
  const Dispatcher::Activity now = activities.empty() ? Dispatcher::Activity{} : activities.front();
  Json running = Json::array();
  for (const auto& [job, log, stage] : activities) {
    running.push_back({{"job", job.id},
                       {"commit", job.head},
                       {"class", text_or_null(job.machine_class)},
                       {"activity", text_or_null(stage)}});
  }
  // Read in the order that work passes through them, so that none slips by unseen.
  const bool reviewing = std::ranges::any_of(service.projects, [](const WatchedProject& one) {
    return one.changes != one.changes_reviewed;
  });
  const std::size_t waiting = service.store.read([](const Connection& db) {
    return count_jobs(db, JobState::queued) + count_jobs(db, JobState::running);
  });
  Json projects = Json::array();
  service.store.read([&](const Connection& db) {
    for (const WatchedProject& one : service.projects) {
      projects.push_back(
          {{"name", one.settings().name},
           {"commit_url", text_or_null(one.settings().commit_url)},
           {"classes", one.has_class("") ? Json::array() : Json(one.settings().classes)},
           {"branches", collect(one.branches(db, class_named(one, "")), &Branch::name)}});
    }
  });
  const Token& caller = request.caller;
  return json_response(
      {{"project", project.name},
       {"projects", std::move(projects)},
       {"caller", text_or_null(caller.name)},
       {"role", text_or_null(caller.name.empty() ? "" : spelling(caller.role))},
       {"changes", service.store.writes()},
       {"branch", parameter(request, "branch", project.branches.front())},
       {"job", number_or_null(now.job.id)},
       {"commit", text_or_null(now.job.head)},
       {"activity", text_or_null(now.stage)},
       {"running", std::move(running)},
       {"waiting", waiting},
       {"reviewing", reviewing},
       {"problem", text_or_null(fmt::to_string(fmt::join(service.problems(), "\n")))}});
}

Response get_metrics(Service& service, const ResponseCounts& responses) {
  Exposition out;
  service.store.read([&](const Connection& db) {
    out.family("perfd_jobs", "gauge", "Jobs in each state.").by_state(db, count_jobs);
    out.family("perfd_alerts", "gauge", "Alerts in each state.").by_state(db, count_alerts);
    std::map<std::string, std::size_t> branches;
    for (WatchedProject& project : service.projects) {
      for (const Survey& survey : survey_project(db, project))
        ++branches[spelling(survey.standing.state)];
    }
    out.family("perfd_branches", "gauge", "Followed branches in each state.");
    for (const char* state : spellings_of(BranchState{}))
      out.sample(branches[state], fmt::format("{{state=\"{}\"}}", state));
    out.family("perfd_outbox_letters", "gauge", "Notifications not yet delivered.")
        .sample(count_notifications(db));
  });
  out.family("perfd_problems", "gauge", "Parts of perfd that are stalled.")
      .sample(service.problems().size());
  out.family("perfd_http_responses_total", "counter", "Responses, by class of status.");
  for (const int digit : {2, 4, 5})
    out.sample(responses[digit], fmt::format("{{class=\"{}xx\"}}", digit));
  out.family("perfd_database_bytes", "gauge", "The size of perfd.db.")
      .sample(file_size(service.store.file()));
  out.family("perfd_disk_free_bytes", "gauge", "Free space on the data folder's disk.")
      .sample(space(service.settings.data).available);
  out.family("process_resident_memory_bytes", "gauge", "Memory in use, without workers.")
      .sample(own_resident_bytes());
  return {200, std::move(out.text), "text/plain; version=0.0.4; charset=utf-8"};
}

Response get_tokens(Service& service, const Request&) {
  return json_response({{"tokens", service.store.read(list_tokens)}});
}

Response post_token(Service& service, const Request& request) {
  const Json body = body_of(request, "TokenRequest");
  const auto [id, secret, digest] = service.access.create(
      body["name"], parse_spelling<Role>(body["role"].get<std::string>()).value());
  log_event(Severity::info, "token.created",
            {{"token", std::to_string(id)}, {"by", request.caller.name}});
  return json_response({{"id", id}, {"secret", secret}});
}

Response post_revoke(Service& service, const Request& request) {
  const Id id = id_of(request);
  or_not_found(id != 0 && service.access.revoke(id) ? std::optional{id} : std::nullopt, "token",
               request);
  log_event(Severity::info, "token.revoked",
            {{"token", std::to_string(id)}, {"by", request.caller.name}});
  return json_response({{"id", id}});
}

}  // namespace perfd::http
