#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <iostream>

#include <CLI/CLI.hpp>
#include <malloc.h>
#include <unistd.h>

#include "perfd/http/routes.hpp"
#include "perfd/process/file_lock.hpp"
#include "perfd/service/jobs/worker_process.hpp"
#include "perfd/service/lab/node.hpp"
#include "perfd/service/shutdown.hpp"
#include "perfd/store/backup.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

constexpr int could_not_run = 2;

/// SQLite would open such a database all the same, and fail at the first write.
void require_write_access(const fs::path& data) {
  for (const char* name : {"perfd.lock", "perfd.db", "perfd.db-wal", "perfd.db-shm"}) {
    const fs::path file = data / name;
    if (access(file.c_str(), W_OK) == 0 || errno != EACCES) continue;
    throw Error{"user {0} may not write {1}; try `sudo chown -R {0} {2}`", getuid(), file.string(),
                data.string()};
  }
}

Descriptor claim_folder(const fs::path& data) {
  fs::create_directories(data);
  std::optional<Descriptor> lock = try_lock(data / "perfd.lock");
  if (!lock) throw Error{"another perfd is using {}", data.string()};
  return std::move(*lock);
}

void serve(ServerSettings settings) {
  // Either is then an error that a write returns.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Large replies then go back to the system, instead of staying in each thread's own heap.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  mallopt(M_TRIM_THRESHOLD, 4 << 20);
  take_secrets(settings);
  set_log_format(settings.log_format);
  settings.public_url.erase(settings.public_url.find_last_not_of('/') + 1);

  Shutdown shutdown;
  http::Server server{settings.listen};
  require_write_access(settings.data);
  const Descriptor lock = claim_folder(settings.data);
  Service service{std::move(settings)};
  const http::Guard guard{service.access, service.settings, server.is_on_loopback()};
  const http::Router router{http::make_routes(service, server.responses()), guard};
  const char* advice = "set PERFD_TOKEN, or nobody can upload, queue or triage";

  const std::stop_token stop = shutdown.make_graceful();
  const std::stop_callback stop_service{stop, [&] { service.stop(); }};
  service.start();
  log_event(Severity::info, "started",
            {{"url", server.url()}, {"note", service.access.has_tokens() ? "" : advice}});
  std::cout << "perfd is serving " << server.url() << '\n' << std::flush;
  server.run(router, stop);
}

void restore_into(const fs::path& data, const fs::path& backup) {
  const Owner owner{data / "perfd.db"};
  owner.create_directories(data);
  const Descriptor lock = claim_folder(data);
  owner.take(data / "perfd.lock");
  const std::optional<fs::path> moved_to = restore(backup, data / "perfd.db", owner);
  std::cout << "Restored" << (moved_to ? "; the old database is in " + moved_to->string() : "")
            << "\nTokens that were revoked since the backup work again: revoke them again.\n";
  if (owner.is_root()) {
    std::cout << "The database is root's. If perfd runs as another user: chown -R USER "
              << printable(data.string()) << '\n';
  }
}

class ServeCommand {
 public:
  explicit ServeCommand(CLI::App& command) : command_{command} {
    command.option_defaults()->always_capture_default();
    command.footer("PERFD_TOKEN is the admin token. Measuring a commit runs its code.");
    CLI::Option* config =
        command.add_option("--config", config_, "A TOML file of several projects");
    command.add_option("--data", flags_.data, "Folder for the database and the checkouts");
    command.add_option("--listen", flags_.listen, "HOST:PORT; port 0 takes any free one");

    const auto add = [&](const char* flag, auto& value, const char* help) {
      return command.add_option(flag, value, help)->excludes(config);
    };
    add("--repo", project_.repository, "The game's repository: a path or a URL");
    add("--name", project_.name, "The project's; by default, the one in perf.toml");
    add("--branch", project_.branches,
        "A name or a pattern; may repeat. By default, the default branch")
        ->default_str("");
    add("--commit-url", project_.commit_url, "A hash is appended, to link to the forge");
    add("--suite", project_.suite, "A suite of perf.toml");
    add("--depth", project_.depth, "How many of the newest commits to measure")
        ->check(CLI::Range(0, 100'000));
    add("--harness-from", project_.harness_from,
        "Whose harness measures commits with no perf.toml; by default, the tip's");
    add("--rounds", project_.rounds, "For each commit, in lockstep with the anchor")
        ->check(CLI::Range(1, 200));
    add("--solo-rounds", project_.solo_rounds, "For each commit, alone")->check(CLI::Range(1, 200));
    add("--max-rounds", project_.max_rounds, "A comparison gives up on a case after this many")
        ->check(CLI::Range(1, 200));
    command
        .add_flag_callback(
            "--no-profile", [this] { project_.profiles = false; },
            "Do not look for the function behind an alert")
        ->excludes(config);
    add("--poll", project_.poll_s, "Seconds between fetches")->check(CLI::Range(0.1, 86'400.0));
    add("--job-limit", project_.job_limit_s, "Seconds that a job may take")
        ->check(CLI::Range(1, 604'800));
    add("--keep-frames", flags_.keep_frames, "How many of the newest runs keep their frames")
        ->check(CLI::Range(1, 1'000'000'000));
    add("--public-url", flags_.public_url, "Where people reach the dashboard, for links");
    command.add_flag("--open-reading", flags_.open_reading, "Let anyone read, even off loopback")
        ->excludes(config);
    add("--log-format", log_format_, "For standard error")->check(CLI::IsMember({"text", "json"}));
    command.callback([this] { serve(settings()); });
  }

 private:
  ServerSettings settings() const {
    if (!config_.empty()) {
      ServerSettings settings = load_settings(config_);
      if (command_.count("--data") > 0) settings.data = flags_.data;
      if (command_.count("--listen") > 0) settings.listen = flags_.listen;
      return settings;
    }
    if (project_.repository.empty())
      throw Error{"serve needs --repo PATH_OR_URL, or --config FILE"};
    ServerSettings settings = flags_;
    settings.projects = {project_};
    settings.log_format = log_format_ == "json" ? LogFormat::json : LogFormat::text;
    return settings;
  }

  const CLI::App& command_;
  std::string config_;
  ServerSettings flags_;
  ProjectSettings project_;
  std::string log_format_ = "text";
};

int run(int argc, char** argv) {
  CLI::App app{"Measures a game's commits, keeps every frame, and serves a dashboard.", "perfd"};
  app.set_version_flag("--version", "perfd " PERFD_VERSION);
  app.require_subcommand(1);
  ServeCommand serve_command{
      *app.add_subcommand("serve", "Follow branches, measure them, and serve")};

  fs::path data = ServerSettings{}.data;
  std::string argument;
  const auto add_on_database = [&](const char* name, const char* help,
                                   std::function<void()> action) {
    CLI::App& command = *app.add_subcommand(name, help)->callback(std::move(action));
    command.add_option("FILE", argument, "The backup")->required();
    command.add_option("--data", data, "perfd's data folder")->capture_default_str();
  };
  add_on_database("backup", "Copy the database, even while perfd runs", [&] {
    back_up(data / "perfd.db", argument);
    std::cout << "Backed up to " << printable(argument) << '\n';
  });
  add_on_database("restore", "Put a backup in the database's place; stop perfd first",
                  [&] { restore_into(data, argument); });

  NodeSettings node;
  CLI::App& worker = *app.add_subcommand("node", "Do one job for a server; Nomad runs this");
  worker.add_option("--server", node.server, "Where this machine reaches perfd")->required();
  worker.add_option("--ticket", node.ticket, "The job's payload; removed once read")->required();
  worker.add_option("--data", node.data, "Folder for the clones and the checkouts")->required();
  worker.add_option("--name", node.name, "Of this attempt at the job")->required();
  worker.callback([&] { work_for_server(node); });
  // For perfd's own use, and so in no group that the help lists.
  app.add_subcommand("work")->group("")->callback(work_on_standard_streams);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : could_not_run;
  }
  return EXIT_SUCCESS;
}

}  // namespace
}  // namespace perfd

int main(int argc, char** argv) {
  try {
    return perfd::run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "perfd: " << perfd::printable(error.what()) << '\n';
    return perfd::could_not_run;
  }
}
