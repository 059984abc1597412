#include "perfd/service/settings.hpp"

#include <cstdlib>
#include <set>

#include <boost/url/parse.hpp>
#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfd/formats/environment.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/toml_document.hpp"
#include "perfd/process/self.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"
#include "schemas/schemas.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Fit to be a folder's, or part of a Nomad job's.
bool is_plain_name(const std::string& name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
  return !name.empty() && name.size() <= 100 &&
         name.find_first_not_of(allowed) == std::string::npos;
}

/// From the variable that `token_env` names, in the table at `path`.
std::string read_token(const TomlDocument& document, const Json& table,
                       std::vector<std::string> path) {
  const std::string variable = table["token_env"];
  std::string token = environment_variable(variable);
  path.emplace_back("token_env");
  if (token.empty())
    document.reject(path, fmt::format("the variable {} must hold a token", variable));
  return token;
}

ProjectSettings read_project(const TomlDocument& document, const std::string& name,
                             const fs::path& beside) {
  if (!is_plain_name(name)) {
    document.reject({"projects", name}, "a project's name takes 1 to 100 letters, digits, - and _");
  }
  const Json& json = document.json()["projects"][name];
  ProjectSettings project{.name = name, .repository = json["repo"], .folder = "projects/" + name};
  if (project.repository.find(':') == std::string::npos) {
    project.repository = beside / project.repository;
  }
  project.commit_url = json.value("commit_url", "");
  project.branches = json.value("branches", project.branches);
  if (json.contains("classes")) {
    project.classes = json["classes"];
    const std::set distinct(project.classes.begin(), project.classes.end());
    if (distinct.size() < project.classes.size() || !std::ranges::all_of(distinct, is_plain_name)) {
      document.reject({"projects", name, "classes"},
                      "each class takes a name of its own, of 1 to 100 letters, digits, - and _");
    }
  }
  project.suite = json.value("suite", project.suite);
  project.depth = json.value("depth", project.depth);
  project.harness_from = json.value("harness_from", "");
  project.rounds = json.value("rounds", project.rounds);
  project.solo_rounds = json.value("solo_rounds", project.solo_rounds);
  project.max_rounds = json.value("max_rounds", project.max_rounds);
  project.profiles = json.value("profile", project.profiles);
  project.poll_s = json.value("poll_s", project.poll_s);
  project.checkouts = json.value("checkouts", project.checkouts);
  project.job_limit_s = json.value("job_limit_s", project.job_limit_s);
  return project;
}

Webhook read_webhook(const TomlDocument& document, const std::string& name,
                     std::span<const std::string> projects) {
  const Json& json = document.json()["webhooks"][name];
  const std::string variable = json["url_env"];
  Webhook webhook{name, environment_variable(variable),
                  parse_spelling<WebhookFormat>(json.value("format", "json")).value(),
                  json.value("projects", Json::array())};
  if (!webhook.url.starts_with("http://") && !webhook.url.starts_with("https://")) {
    document.reject({"webhooks", name, "url_env"},
                    fmt::format("the variable {} must hold an http or https address", variable));
  }
  for (const std::string& project : webhook.projects) {
    if (std::ranges::find(projects, project) != projects.end()) continue;
    document.reject({"webhooks", name, "projects"},
                    fmt::format("no project \"{}\"{}", project, suggestion(project, projects)));
  }
  return webhook;
}

/// GitHub is told through the outbox, as one more webhook.
Webhook read_github(const TomlDocument& document, const std::string& project) {
  const Json& json = document.json()["projects"][project]["github"];
  const std::string url =
      fmt::format("{}/repos/{}", json.value("api_url", "https://api.github.com"),
                  json["repo"].get<std::string>());
  return {.name = "GitHub for " + project,
          .url = url,
          .format = WebhookFormat::github,
          .projects = {project},
          .token = read_token(document, json, {"projects", project, "github"})};
}

NomadSettings read_nomad(const TomlDocument& document, const Json& json) {
  NomadSettings nomad;
  nomad.address = json.value("address", nomad.address);
  nomad.name_space = json.value("namespace", nomad.name_space);
  nomad.jobs_per_class = json.value("jobs_per_class", nomad.jobs_per_class);
  if (json.contains("token_env")) nomad.token = read_token(document, json, {"nomad"});
  return nomad;
}

}  // namespace

std::string forge_commit_url(const std::string& repository) {
  const bool is_web = repository.starts_with("https://") || repository.starts_with("http://");
  // `git@host:path` is short for this, with no port.
  std::string address = repository;
  if (const std::size_t colon = address.find(':');
      colon < address.find('/') && address.substr(colon, 3) != "://") {
    address = "ssh://" + address.replace(colon, 1, "/");
  }
  const auto url = boost::urls::parse_uri(address);
  if (!url || url->host().empty()) return {};

  std::string path{url->encoded_path()};
  path.erase(path.find_last_not_of('/') + 1);
  if (path.ends_with(".git")) path.resize(path.size() - 4);
  // Never with the user's name or password.
  const std::string host{is_web ? url->encoded_host_and_port() : url->encoded_host()};
  return fmt::format("{}://{}{}/{}/", repository.starts_with("http://") ? "http" : "https", host,
                     path, host == "bitbucket.org" ? "commits" : "commit");
}

ServerSettings load_settings(const fs::path& file) {
  static const Schema schema{schemas::server};
  const TomlDocument document{read_file(file, max_config_bytes), file.string(), schema};
  const Json& json = document.json();
  const fs::path beside = fs::absolute(file).parent_path();

  ServerSettings settings;
  settings.data = beside / json.value("data", settings.data.string());
  settings.listen = json.value("listen", settings.listen);
  settings.public_url = json.value("public_url", settings.public_url);
  settings.open_reading = json.value("open_reading", settings.open_reading);
  settings.keep_frames = json.value("keep_frames", settings.keep_frames);
  settings.log_format = parse_spelling<LogFormat>(json.value("log_format", "text")).value();

  std::vector<std::string> names;
  for (const auto& project : json["projects"].items()) {
    settings.projects.push_back(read_project(document, names.emplace_back(project.key()), beside));
  }
  const Json webhooks = json.value("webhooks", Json::object());
  for (const auto& webhook : webhooks.items()) {
    settings.webhooks.push_back(read_webhook(document, webhook.key(), names));
  }
  const Json nomad = json.value("nomad", Json::object());
  settings.nomad = read_nomad(document, nomad);
  std::vector<std::string> secrets;
  if (nomad.contains("token_env")) secrets.push_back(nomad["token_env"]);
  for (const auto& project : json["projects"].items()) {
    if (!project.value().contains("github")) continue;
    settings.webhooks.push_back(read_github(document, project.key()));
    secrets.push_back(project.value()["github"]["token_env"]);
  }
  for (const std::string& secret : secrets) unsetenv(secret.c_str());
  for (const Json& webhook : webhooks) unsetenv(webhook["url_env"].get<std::string>().c_str());
  return settings;
}

void take_secrets(ServerSettings& settings) {
  const auto take = [](const char* name) {
    std::string value = environment_variable(name);
    unsetenv(name);
    return value;
  };
  settings.admin_token = take("PERFD_TOKEN");
  for (const auto& [name, format] : {std::pair{"PERFD_WEBHOOK_URL", WebhookFormat::json},
                                     {"PERFD_SLACK_URL", WebhookFormat::slack}}) {
    if (std::string url = take(name); !url.empty()) {
      settings.webhooks.push_back({name, std::move(url), format});
    }
  }
  hide_own_memory();
}

}  // namespace perfd
