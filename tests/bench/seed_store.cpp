#include "tests/bench/seed_store.hpp"

#include <algorithm>
#include <atomic>
#include <random>
#include <thread>

#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/store/branches.hpp"
#include "perfd/store/runs.hpp"

namespace perfd::bench {
namespace {

namespace fs = std::filesystem;

std::vector<Commit> make_repository(const fs::path& folder, std::size_t commits) {
  fs::create_directories(folder);
  const Repository repository{folder};
  repository.git({"init", "--quiet", "--initial-branch=main"});
  std::string stream;
  for (std::size_t number = 0; number < commits; ++number) {
    const std::string subject = fmt::format("Change number {} of a simulated history", number);
    stream += fmt::format("commit refs/heads/main\ncommitter bench <> {} +0000\ndata {}\n{}\n",
                          1'700'000'000 + number, subject.size(), subject);
  }
  write_file(folder / "stream", stream);
  run_command({Command::shell("git fast-import --quiet < stream"), folder}, Seconds{600},
              Output::is_log);
  return repository.history("main", commits);
}

}  // namespace

Run simulated_run(const std::string& commit, unsigned seed, std::size_t rounds, std::size_t frames,
                  std::size_t cases) {
  Run run{.project = "game",
          .suite = "default",
          .label = std::to_string(seed),
          .measured_at = "2026-01-01T00:00:00Z",
          .commit = commit,
          .machine = {"simulated", 2}};
  std::mt19937 random{seed};
  std::lognormal_distribution noise{0.0, 0.05};
  for (std::size_t number = 0; number < cases; ++number) {
    const Case subject{fmt::format("scene{}", number / 10),
                       {1280, 720},
                       static_cast<int>(100 * (1 + number % 10))};
    if (number % 10 == 0) run.game.scenes.push_back({subject.scene, true});
    for (std::size_t count = 0; count < rounds; ++count) {
      Round& round = run.cases[subject].alone.emplace_back(Round{.framebuffer = subject.size});
      for (std::size_t frame = 0; frame < frames; ++frame) {
        const double update_ms = 0.005 * *subject.entities * noise(random);
        const double draw_ms = 6 * noise(random);
        round.channels["frame_ms"].push_back(update_ms + draw_ms);
        round.channels["update_ms"].push_back(update_ms);
        round.channels["draw_ms"].push_back(draw_ms);
        round.channels["draw_calls"].push_back(12);
        round.scopes["update/crowd"].push_back(0.8 * update_ms);
        round.scopes["draw/sprites"].push_back(0.7 * draw_ms);
      }
    }
  }
  return run;
}

std::string seed_history(const fs::path& folder, std::size_t commits, std::size_t cases) {
  fs::remove_all(folder);
  const std::vector<Commit> history = make_repository(folder / "game", commits);
  fs::create_directories(folder / "data");
  Store store{folder / "data/perfd.db"};
  const Branch branch = store.write([&](Connection& db) {
    return set_branch(db, {.project = "game", .name = "main", .suite = "default"}, history);
  });

  const auto add = [&](std::size_t age) {
    const bool is_old = age >= runs_with_frames;
    // An old run's frames are dropped at once, and its summary is as large with few as with many.
    PreparedRun prepared{serialize_run(simulated_run(history[age].hash, age, is_old ? 1 : 5,
                                                     is_old ? 3 : 100, cases)),
                         "it"};
    // As if against an anchor, so that the steady values differ from the raw ones.
    for (auto& [metric, by_case] : prepared.points) {
      for (auto& [subject, point] : by_case)
        point = {point.raw, point.raw / 1.01, point.raw / 99, point.raw};
    }
    store.write([&](Connection& db) {
      const Id id = add_run(db, prepared, {RunSource::measured, "game", history.back().hash});
      if (is_old) thin_run(db, id);
      set_machine(db, branch, describe_machine(prepared.run));
    });
  };
  std::atomic<std::ptrdiff_t> left = std::ssize(history);
  std::vector<std::jthread> threads(std::thread::hardware_concurrency());
  for (std::jthread& thread : threads) {
    thread = std::jthread{[&] {
      for (std::ptrdiff_t age = 0; (age = --left) >= 0;) add(age);
    }};
  }
  return history.front().hash;
}

}  // namespace perfd::bench
