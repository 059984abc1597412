#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include <CLI/CLI.hpp>

#include "perfd/core/text.hpp"
#include "perfd/http/routes.hpp"
#include "perfd/http/server.hpp"
#include "perfd/runner/file_lock.hpp"
#include "perfd/service/log.hpp"

namespace perfd {
namespace {

constexpr int could_not_run = 2;

struct ServeOptions {
  WatchOptions watch;
  std::string data = "perfd-data";
  std::string listen = "127.0.0.1:7077";
};

void serve(const ServeOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);
  http::Server server{options.listen};
  const std::filesystem::path data = options.data;
  std::filesystem::create_directories(data);
  const std::optional<Descriptor> lock = try_lock(data / "perfd.lock");
  if (!lock) throw Error{"another perfd is using {}", options.data};

  Store store{data / "perfd.db"};
  std::stop_source shutdown;
  Watcher watcher{options.watch, data, store, shutdown.get_token()};
  const http::Api api{store, watcher};
  const char* token = std::getenv("PERFD_TOKEN");
  const http::Router router{http::make_routes(api), token != nullptr ? token : ""};
  if (token == nullptr) log_entry("PERFD_TOKEN is not set, so uploads will be refused");

  const std::jthread measuring{[&](const std::stop_token& leaving) {
    const std::stop_callback pass_on{leaving, [&] { shutdown.request_stop(); }};
    watcher.run();
  }};
  server.run(router, [&] {
    std::cout << "perfd is serving " << server.url() << '\n' << std::flush;
  });
}

int run(int argc, char** argv) {
  ServeOptions options;
  WatchOptions& watch = options.watch;
  double poll_s = watch.poll_interval.count();

  CLI::App app{"Measures a game's commits, keeps every frame, and serves a dashboard.", "perfd"};
  app.set_version_flag("--version", "perfd " PERFD_VERSION);
  app.require_subcommand();
  CLI::App& command = *app.add_subcommand("serve", "Follow a branch, measure it, and serve");
  command.option_defaults()->always_capture_default();
  command.footer("PERFD_TOKEN is the token that writes need. Measuring a commit runs its code.");
  command.add_option("--repo", watch.repository, "The game's repository: a path or a URL")
      ->required();
  command.add_option("--data", options.data, "Folder for the database and the checkouts");
  command.add_option("--listen", options.listen, "HOST:PORT; port 0 takes any free one");
  command.add_option("--branch", watch.branch, "By default, the repository's default branch");
  command.add_option("--suite", watch.suite, "A suite of perf.toml");
  command.add_option("--depth", watch.depth, "How many of the newest commits to measure")
      ->check(CLI::Range(0, 100'000));
  command.add_option("--rounds", watch.rounds, "Fresh game processes for each commit")
      ->check(CLI::Range(1, 200));
  command.add_option("--poll", poll_s, "Seconds between fetches")->check(CLI::Range(0.1, 86'400.0));
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : could_not_run;
  }
  watch.poll_interval = Seconds{poll_s};
  serve(options);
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
