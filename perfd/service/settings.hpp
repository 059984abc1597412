// What the server's config file, or its flags, say. docs/server.md explains each.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "perfd/service/log.hpp"
#include "perfd/stats/error_rates.hpp"

namespace perfd {

struct ProjectSettings {
  /// Empty only for the project that flags describe, which then takes its game's name.
  std::string name;
  /// A path or a URL.
  std::string repository;
  /// A commit's hash is appended, to link to the forge. Empty means worked out from `repository`.
  std::string commit_url;
  /// Names, or patterns such as `release/*`. Empty means the repository's default branch.
  std::vector<std::string> branches;
  /// The classes of machine that measure it. The one with no name is the server's own.
  std::vector<std::string> classes{""};
  std::string suite = "default";
  /// How many of a branch's newest commits to measure.
  std::size_t depth = 50;
  /// The revision whose harness measures commits with no perf.toml. Empty means today's.
  std::string harness_from;
  /// In lockstep with the anchor, and alone for the raw times.
  std::size_t rounds = 5, solo_rounds = 2;
  /// Of one case in a comparison.
  std::size_t max_rounds = usual_max_rounds;
  /// Whether alerts and comparisons look for the function behind a failure.
  bool profiles = true;
  double poll_s = 10;
  /// Two keep the anchor built and the next commit's build incremental.
  std::size_t checkouts = 2;
  int job_limit_s = 7200;
  /// Within the data folder: for the clone and the checkouts.
  std::filesystem::path folder;
};

enum class WebhookFormat { json, slack, github };
constexpr auto spellings_of(WebhookFormat) {
  return std::array{"json", "slack", "github"};
}

struct Webhook {
  std::string name;
  /// A secret.
  std::string url;
  WebhookFormat format = WebhookFormat::json;
  /// Empty means all.
  std::vector<std::string> projects;
  /// For GitHub, whose `url` is a repository's in its API.
  std::string token;
};

struct NomadSettings {
  std::string address = "http://127.0.0.1:4646";
  std::string name_space = "default";
  /// A secret, for a Nomad with ACLs.
  std::string token;
  /// How many jobs of one class Nomad is given at a time.
  std::size_t jobs_per_class = 4;
};

struct ServerSettings {
  std::filesystem::path data = "perfd-data";
  std::string listen = "127.0.0.1:7077";
  /// Where people reach the dashboard, for links.
  std::string public_url;
  bool open_reading = false;
  /// How many of a project's newest runs keep their frames.
  std::size_t keep_frames = 1000;
  LogFormat log_format = LogFormat::text;
  std::string admin_token;
  std::vector<ProjectSettings> projects;
  std::vector<Webhook> webhooks;
  NomadSettings nomad;
};

/// Where the usual forges show a commit of the repository at this address. Empty for a path.
std::string forge_commit_url(const std::string& repository);

/// Paths in it are relative to the file. Removes the variables that it names from our environment.
ServerSettings load_settings(const std::filesystem::path& file);

/// Moves PERFD_TOKEN, PERFD_WEBHOOK_URL and PERFD_SLACK_URL out of our environment, where builds
/// and games would inherit them. Call it before any thread starts.
void take_secrets(ServerSettings& settings);

}  // namespace perfd
