#include "tests/bench/rig.hpp"

#include <numeric>

#include <nlohmann/json.hpp>

#include "perfd/formats/config_file.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/process/command.hpp"
#include "perfd/process/machine.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Small, and rasterised on one thread, or the whole benchmark would take well over an hour.
constexpr const char* config_text = R"toml(name = "lanternfall"
run = "./game{}"

[suites.default]
entities = [1, 10, 50]
sizes = ["96x54", "112x63"]
warmup_frames = 6
frames = 60
env.LP_NUM_THREADS = "0"

[[budgets]]
metric = "frame_ms.median"
max_increase = "3%"

[[budgets]]
metric = "frame_ms.mean"
max_increase = "10%"
)toml";

}  // namespace

Rig::Rig(const fs::path& programs, const fs::path& scratch)
    : programs_{fs::absolute(programs)},
      scratch_{fs::absolute(scratch)},
      config_{build("base", {}).config},
      cases_{config_.suite("default").cases({{{"horde", true}}})} {}

Build Rig::build(const char* name, const Burdens& burdens) const {
  std::string arguments;
  for (const auto& [subject, burden] : burdens) {
    arguments += fmt::format(" {} {} {} {}", *subject.entities, subject.size.width, burden.period,
                             burden.share);
  }
  const fs::path folder = scratch_ / name;
  fs::create_directories(folder);
  fs::remove(folder / "game");
  fs::create_symlink(programs_ / "burdened_game", folder / "game");
  write_file(folder / config_file_name, fmt::format(config_text, arguments));
  return {name, folder, load_config(folder)};
}

RunPair Rig::record(const Burdens& burdens, std::size_t rounds, bool whole_rounds) const {
  Suite suite = config_.suite("default");
  if (!burdens.empty()) {
    std::erase_if(suite.entities, [&](int rung) {
      return !burdens.contains({"horde", suite.sizes.front(), rung});
    });
  }
  return measure_rounds(build("base", {}), build("head", burdens),
                        {{}, suite, {.min_rounds = rounds, .whole_rounds = whole_rounds}},
                        local_testbed());
}

LiveGate Rig::gate(const Burdens& burdens) const {
  const Command command{
      {programs_ / "perfctl", "gate", "--format", "json", "--base-dir", build("base", {}).directory,
       "--head-dir", build("head", burdens).directory},
      scratch_};
  const Clock::time_point started = Clock::now();
  const Outcome outcome = run_command(command, Seconds{3600}, Output::is_result);
  if (outcome.output.empty()) throw Error{"perfctl {}{}", outcome.failure, outcome.log.excerpt()};
  const Json report = parse_json(outcome.output);
  const Json& causes = report["changes"][0]["causes"];
  return {report["verdict"], causes.empty() ? "" : causes[0]["scope"], Clock::now() - started};
}

Overhead Rig::overhead() const {
  const Case subject{"horde", {64, 36}, 10};
  // The clock runs from the start of this case to the start of the next, in the second round. That
  // leaves out the launch of the games, and the picture that is taken once. Their loading is taken
  // off too; all else counts as ours.
  Suite suite{.entities = {*subject.entities, *subject.entities + 1}, .sizes = {subject.size}};
  suite.settings = {.warmup_frames = 10, .frames = 1500};
  std::vector<Clock::time_point> starts;
  const Monitor monitor{[&](const Progress&) { starts.push_back(Clock::now()); }};
  const RunPair runs = measure_rounds(build("base", {}), build("head", {}),
                                      {{}, suite, {.min_rounds = 2}}, local_testbed(monitor));

  double frames_ms = 0;
  double setup_ms = 0;
  for (const Run* run : {&runs.base, &runs.head}) {
    const Round& round = run->cases.at(subject).lockstep.back();
    const Series& frames = round.channels.at("frame_ms");
    frames_ms += std::accumulate(frames.begin(), frames.end(), 0.0);
    setup_ms += *round.setup_ms;
  }
  const double wall_ms = Seconds{starts[3] - starts[2]}.count() * 1000;
  const double frames = 2.0 * suite.settings.frames;
  return {frames_ms / frames, (wall_ms - setup_ms - frames_ms) / frames};
}

}  // namespace perfd
