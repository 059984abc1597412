#include <boost/algorithm/string/case_conv.hpp>

#include "perfctl/remote.hpp"
#include "perfctl/run_output.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct QueueOptions : RemoteOptions {
  std::string revision, base;
  int priority = 30, time_limit_s = 0;
  bool wait = false;
};

Tone tone_of_job(const Json& state) {
  if (state == "failed") return Tone::bad;
  return state == "running" ? Tone::good : Tone::plain;
}

std::string outcome_of(const Json& job) {
  const std::string error = plain(job.at("error"));
  if (!error.empty()) return abridged(error.substr(0, error.find('\n')), 60);
  std::string outcome = plain(job.at("verdict"));
  for (const char* thing : {"alert", "run"}) {
    if (!job.at(thing).is_null())
      outcome += fmt::format("{}{} {}", outcome.empty() ? "" : ", ", thing, plain(job[thing]));
  }
  return outcome;
}

/// These name something else in the server's clone, or nothing.
std::string as_the_server_knows(const std::string& revision) {
  const bool is_local = revision.starts_with('@') || revision.starts_with("origin/") ||
                        revision.substr(0, revision.find_first_of("~^")) == "HEAD";
  return is_local ? Repository::containing(".").resolve(revision) : revision;
}

Exit print_job_state(const Json& job, Format format) {
  return print_reply(job, format, [&] {
    return fmt::format("Job {} is {}.\n", plain(job.at("id")), painter()(plain(job.at("state"))));
  });
}

Exit print_job_outcome(const ApiClient& server, const Json& job, Format format) {
  if (job.at("comparison").is_null()) {
    print_address(server, "runs", job.at("run"));
    return show_run(plain(job.at("run")), {format});
  }
  const Json comparison = server.get("comparisons/" + plain(job.at("comparison")));
  const Json& report = comparison.at("report");
  const std::string verdict = plain(report.at("verdict"));
  print_reply(report, format, [&] {
    const Painter paint = painter();
    return fmt::format(
        "{}  {}\n\nIn full: {}\n", paint(boost::to_upper_copy(verdict), Tone::strong),
        paint(plain(report.at("summary"))),
        paint(diff_command(comparison.at("base"), comparison.at("head"), comparison)));
  });
  print_address(server, "compare", job.at("comparison"));
  if (verdict == "pass") return Exit::pass;
  return verdict == "fail" ? Exit::budget_broken : Exit::inconclusive;
}

std::vector<Table::Cell> job_row(const Json& job) {
  const std::string base = short_hash(plain(job.at("base")));
  return {{plain(job.at("state")), tone_of_job(job.at("state"))},
          {project_and_class(job)},
          {plain(job.at("kind"))},
          {base + (base.empty() ? "" : "..") + short_hash(plain(job.at("head")))},
          {plain_time(job.at("created_at"))},
          {outcome_of(job)}};
}

Exit queue_job(const QueueOptions& options) {
  Json body{{"head", as_the_server_knows(options.revision)}, {"priority", options.priority}};
  if (!options.project.empty()) body["project"] = options.project;
  if (!options.machine_class.empty()) body["class"] = options.machine_class;
  if (!options.base.empty()) body["base"] = as_the_server_knows(options.base);
  if (options.time_limit_s > 0) body["time_limit_s"] = options.time_limit_s;
  const ApiClient server = require_server();
  const Json job = server.post("jobs", body);
  print_address(server, "jobs", job.at("id"));
  if (!options.wait) return print_job_state(job, options.format);
  return print_job_outcome(server, follow_job(server, job.at("id")), options.format);
}

Exit wait_for_job(const RemoteOptions& options) {
  const ApiClient server = require_server();
  return print_job_outcome(server, follow_job(server, options.id), options.format);
}

Exit print_job_log(const RemoteOptions& options) {
  const Json log = require_server().get(fmt::format("jobs/{}/log", options.id));
  return print_reply(log, options.format, [&] { return printable(plain(log.at("text"))); });
}

Exit steer_job(const RemoteOptions& options, const std::string& action) {
  return print_job_state(
      require_server().post(fmt::format("jobs/{}/{}", options.id, action), Json::object()),
      options.format);
}

}  // namespace

Subcommand define_queue() {
  static QueueOptions options;
  return {"queue",
          "Have a commit measured, or two compared",
          {format_flag(options.format),
           required({"REV", &options.revision, "A revision that has been pushed"}),
           {"--base", &options.base, "Judge it against this one", "REV"},
           {"--wait", &options.wait, "Follow the log, and print the run or the verdict"},
           options.project_flag(),
           options.class_flag(),
           {"--priority", &options.priority, "0 to 100; perfd's own jobs have up to 20"},
           {"--time-limit", &options.time_limit_s, "By default, the project's", "SECONDS"}},
          [] { return queue_job(options); },
          {"perfctl queue my-branch --base main --wait"}};
}

Subcommand define_jobs() {
  static RemoteOptions options;
  const Flags id = options.id_flags();
  return {"jobs",
          "List the server's jobs, or follow or steer one",
          options.list_flags() + Flags{{"--state", &options.state,
                                        "queued, running, done, failed, cancelled or skipped"}},
          [] {
            return print_list("jobs", options,
                              {"state", "project", "kind", "commits", "queued, UTC", "outcome"},
                              job_row);
          },
          {"perfctl jobs", "perfctl jobs log 7"},
          {{"wait", "Follow its log, and print the run or the verdict", id,
            [] { return wait_for_job(options); }},
           {"log", "Print its log so far", id, [] { return print_job_log(options); }},
           {"cancel", "Take it off the queue, or end it", id,
            [] { return steer_job(options, "cancel"); }},
           {"retry", "Queue it again", id, [] { return steer_job(options, "retry"); }}}};
}

}  // namespace perfd::cli
