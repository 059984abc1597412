// How a real perfd holds up with a long history. docs/figures.md has the method.
//
//   bench_store FOLDER_OF_PROGRAMS SCRATCH_FOLDER
#include <atomic>
#include <fstream>
#include <future>
#include <random>
#include <thread>

#include <nlohmann/json.hpp>

#include "perfd/client/transfer.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/process/command.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/store/packing.hpp"
#include "tests/bench/seed_store.hpp"

namespace perfd::bench {
namespace {

namespace fs = std::filesystem;

constexpr const char* token = "a-token-for-the-benchmark";
constexpr int readers = 32;
constexpr Seconds load_time{20};

class Daemon {
 public:
  Daemon(const fs::path& programs, const fs::path& folder)
      : process_{
            {{programs / "perfd", "serve", "--repo", folder / "game", "--data", folder / "data",
              "--listen", "127.0.0.1:0", "--keep-frames", std::to_string(runs_with_frames)},
             ".",
             {{"PERFD_TOKEN", token}}}} {
    std::string said;
    while (url_.empty()) {
      const auto [kind, bytes] = process_.next_event(deadline_in(Seconds{120}));
      if (kind != Process::Event::output && kind != Process::Event::log) {
        throw Error{"perfd did not start: {}", said};
      }
      said += bytes;
      if (kind == Process::Event::output)
        url_ = bytes.substr(bytes.find("http"), bytes.find('\n') - bytes.find("http"));
    }
  }

  /// Over a new connection, until the last byte of the reply.
  double time_ms(const std::string& route, std::optional<std::string_view> body = {}) const {
    const Clock::time_point started = Clock::now();
    const Reply reply = perform({url_ + "/api/v1/" + route, token, body, max_run_file_bytes});
    if (reply.status != 200) throw Error{"{} answered {}", route, reply.body};
    return 1000 * Seconds{Clock::now() - started}.count();
  }

  double peak_memory_mb() const {
    pid_t perfd = 0;
    std::ifstream{fmt::format("/proc/{0}/task/{0}/children", process_.supervisor())} >> perfd;
    const std::string status = read_file(fmt::format("/proc/{}/status", perfd), max_run_file_bytes);
    return std::stod(status.substr(status.find("VmHWM:") + 6)) * 1024 / 1e6;
  }

 private:
  Process process_;
  std::string url_;
};

class Scorecard {
 public:
  void note(std::string_view what, const std::string& figure) const {
    fmt::print("  {:<52} {}\n", what, figure);
    std::fflush(stdout);
  }
  void check(std::string_view what, const std::string& figure, std::string_view target, bool met) {
    note(what, fmt::format("{:<34} {:<18} {}", figure, target, met ? "met" : "MISSED"));
    all_met &= met;
  }

  bool all_met = true;
};

/// The two take turns, so that the machine's mood is the same for both.
void compare_sizes(const Daemon& small, const Daemon& large, Scorecard& card) {
  for (const auto& [what, of_small, of_large] :
       {std::tuple{"the overview", "overview", "overview"},
        {"a run's page", "runs/950/summary", "runs/9950/summary"}}) {
    std::vector<double> small_ms, large_ms;
    for (int turn = 0; turn < 300; ++turn) {
      small_ms.push_back(small.time_ms(of_small));
      large_ms.push_back(large.time_ms(of_large));
    }
    const double ratio = median(large_ms) / median(small_ms);
    card.check(
        fmt::format("{}, at 1,000 and 10,000 commits", what),
        fmt::format("{:.2f} and {:.2f} ms: x{:.2f}", median(small_ms), median(large_ms), ratio),
        "at most x2", ratio <= 2);
  }
}

struct Load {
  std::vector<double> reads_ms;
  int uploads = 0;
};

enum class Questions { may_coincide, all_differ };

/// Each reader asks again as soon as it has its answer, and so does the uploader.
Load read_while_uploading(const Daemon& perfd, const std::string& tip, const std::string& query,
                          Questions questions = Questions::may_coincide) {
  const std::string run_file = serialize_run(simulated_run(tip, std::random_device{}(), 5, 100));
  const Clock::time_point end = deadline_in(load_time);
  const auto read = [&](unsigned seed) {
    constexpr std::array channels{"frame_ms", "update_ms", "draw_ms"};
    std::minstd_rand random{seed};
    std::vector<double> times;
    while (Clock::now() < end) {
      const Metric metric{&kinds::channel, channels[random() % channels.size()],
                          all_statistics[random() % all_statistics.size()]};
      times.push_back(
          perfd.time_ms(fmt::format("history?metric={}{}&reader={}", metric.name(), query,
                                    questions == Questions::all_differ ? seed : 0)));
    }
    return times;
  };
  std::vector<std::future<std::vector<double>>> reading(readers);
  for (unsigned seed = 0; seed < readers; ++seed)
    reading[seed] = std::async(std::launch::async, read, seed + 1);

  Load load;
  // Other bytes each time, or it would be stored only once.
  while (Clock::now() < end) perfd.time_ms("runs", run_file + std::string(++load.uploads, ' '));
  for (auto& reader : reading) std::ranges::copy(reader.get(), std::back_inserter(load.reads_ms));
  return load;
}

std::string describe(const Load& load) {
  return fmt::format("{:.1f} ms ({} reads, {} uploads)", percentile(load.reads_ms, 0.95),
                     load.reads_ms.size(), load.uploads);
}

/// All that the packed run takes, its header included, over the frame times in it.
double bytes_per_frame_time(Run run) {
  std::size_t frames = 0;
  for (auto& [subject, record] : run.cases) {
    record.picture.clear();
    for (Round& round : record.alone) {
      round.channels = {{"frame_ms", round.channels.at("frame_ms")}};
      round.scopes.clear();
      frames += round.frame_count();
    }
  }
  return static_cast<double>(pack_run({serialize_run(run), "it"}).size()) / frames;
}

Run run_of_lanternfall(const fs::path& programs, const fs::path& scratch) {
  const Command command{{programs / "lanternfall", "--bench", "store", "--size", "320x180",
                         "--frames", "300", "--scenes", "horde,title,camp,pause", "--entities",
                         "100,1000,10000", "--allocation-frames", "1"},
                        scratch};
  const Outcome outcome = run_command(command, Seconds{900}, Output::is_log);
  if (!outcome.failure.empty())
    throw Error{"lanternfall {}{}", outcome.failure, outcome.log.excerpt()};
  return parse_run(read_file(scratch / "store.run.json", max_run_file_bytes), "Lanternfall's run");
}

bool measure_store(const fs::path& programs, const fs::path& scratch) {
  fmt::print(stderr, "Storing 1,000 and 10,000 simulated commits of {} cases\n", seeded_cases);
  seed_history(scratch / "small", 1000);
  const std::string tip = seed_history(scratch / "large", 10'000);
  Scorecard card;
  card.note("the larger database",
            fmt::format("{:.0f} MB", fs::file_size(scratch / "large/data/perfd.db") / 1e6));

  const Daemon large{programs, scratch / "large"};
  compare_sizes(Daemon{programs, scratch / "small"}, large, card);
  const Load usual = read_while_uploading(large, tip, "");
  card.check("history at p95: 100 cases, newest 100 commits", describe(usual), "at most 50 ms",
             percentile(usual.reads_ms, 0.95) <= 50);
  card.note("  the same, if no two readers can share an answer",
            describe(read_while_uploading(large, tip, "", Questions::all_differ)));
  const std::string one_case = "&scene=scene0&entities=100&limit=";
  card.note("history at p95: one case, newest 1,000",
            describe(read_while_uploading(large, tip, one_case + "1000")));
  card.note("history at p95: one case, all 10,000",
            describe(read_while_uploading(large, tip, one_case + "10000")));
  card.note("  the same, with nothing else going on",
            fmt::format("{:.1f} ms",
                        large.time_ms("history?metric=frame_ms.median" + one_case + "10000")));
  card.check("perfd's peak memory", fmt::format("{:.0f} MB", large.peak_memory_mb()),
             "under 200 MB", large.peak_memory_mb() < 200);

  for (const auto& [what, run] : {std::pair{"simulated, 5% noise", simulated_run(tip, 1, 5, 100)},
                                  {"Lanternfall's own", run_of_lanternfall(programs, scratch)}}) {
    const double bytes = bytes_per_frame_time(run);
    card.check(fmt::format("a frame time: {}", what), fmt::format("{:.2f} bytes", bytes),
               "at most 2", bytes <= 2);
  }
  return card.all_met;
}

}  // namespace
}  // namespace perfd::bench

int main(int argc, char** argv) {
  try {
    if (argc != 3) throw perfd::Error{"usage: bench_store FOLDER_OF_PROGRAMS SCRATCH_FOLDER"};
    const auto scratch = std::filesystem::absolute(argv[2]) / "store";
    const bool met = perfd::bench::measure_store(std::filesystem::absolute(argv[1]), scratch);
    std::filesystem::remove_all(scratch);
    return met ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
  }
}
