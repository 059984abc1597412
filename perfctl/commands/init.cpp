#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/project.hpp"
#include "perfctl/subcommand.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/calibration.hpp"

namespace perfd::cli {
namespace {

struct InitOptions {
  /// Its name, commands and transport.
  Config config;
  std::string size = "640x360";
  bool force = false;
};

/// The budgets are fitted to 22 rounds, so this keeps a gate to a few minutes.
constexpr double round_ms = 8000;
/// A rung that is slower is left out, with those above it.
constexpr double slowest_rung_ms = 50;
constexpr int probe_frames = 5;
constexpr std::size_t first_rounds = 6;

/// Tries each scene briefly, and picks the rungs and the frames that fit a round.
Suite fit_suite(const Build& build, Size size, const Testbed& testbed, std::string& name) {
  Game game{build, {}, testbed};
  if (name.empty()) name = game.name();
  Suite suite{.entities = {}, .sizes = {size}};
  double frame_of_each_ms = 0;
  const auto try_cases = [&](std::optional<int> entities) {
    std::vector<double> times;
    for (const SceneInfo& scene : game.info().scenes) {
      if (scene.ladder != entities.has_value()) continue;
      const Case subject{scene.name, size, entities};
      testbed.monitor.report({"trying the scenes", to_string(subject)});
      game.set_up(subject);
      game.warm_up(probe_frames);
      times.push_back(game.begin_recording().value());
    }
    return times;
  };
  for (const double ms : try_cases(std::nullopt)) frame_of_each_ms += ms;
  for (const int rung : {100, 1000, 10'000}) {
    std::vector<double> times;
    try {
      times = try_cases(rung);
    } catch (const Error& error) {
      if (suite.entities.empty()) throw;
      print_note(fmt::format("Leaving out {} entities: {}", rung, error.what()));
      break;
    }
    if (times.empty() || (std::ranges::max(times) > slowest_rung_ms && !suite.entities.empty()))
      break;
    suite.entities.push_back(rung);
    for (const double ms : times) frame_of_each_ms += ms;
  }
  for (const SceneInfo& scene : game.info().scenes) suite.scenes.push_back(scene.name);
  // Both builds play each frame, and a fifth as many to warm up.
  const double frames = round_ms / (2 * 1.2 * std::max(frame_of_each_ms, 1e-3));
  suite.settings.frames = 10 * static_cast<int>(std::clamp(frames / 10, 2.0, 10.0));
  suite.settings.warmup_frames = std::max(suite.settings.frames / 5, 10);
  return suite;
}

/// TOML's basic strings are JSON's.
std::string toml_string(const std::string& text) {
  return to_text(text);
}

std::string suite_text(const Suite& suite, Seconds round_time) {
  const auto scenes = collect(suite.scenes, toml_string);
  std::string text = fmt::format(
      "\n# A round of every case took {:.1f} s here, and a gate takes 3 to 80 rounds.\n"
      "[suites.default]\nscenes = [{}]\n",
      round_time.count(), fmt::join(scenes, ", "));
  if (!suite.entities.empty())
    text += fmt::format("entities = [{}]\n", fmt::join(suite.entities, ", "));
  return text + fmt::format("sizes = [\"{}\"]\nwarmup_frames = {}\nframes = {}\n",
                            to_string(suite.sizes[0]), suite.settings.warmup_frames,
                            suite.settings.frames);
}

/// Each is the usual limit, or as much more as 22 rounds need on this machine.
std::string time_budgets_text(const RunPair& runs) {
  struct Usual {
    const char* metric;
    double limit;
    const char* purpose;
  };
  constexpr double ignored_ms = 0.05;
  std::string text;
  for (const auto& [name, usual, purpose] :
       {Usual{"frame_ms.median", 0.03, "The typical frame."},
        {"frame_ms.mean", 0.1, "Sees the cost that only some frames pay."},
        {"update_ms.median", 0.1, "Drawing can hide the simulation."}}) {
    const Budget budget{.metric = Metric::parse(name),
                        .limit = usual,
                        .is_fraction = true,
                        .ignore_below_ms = ignored_ms};
    const auto has_it = [&](const auto& entry) {
      return entry.second.any_round().channels.contains(budget.metric.series);
    };
    if (!std::ranges::all_of(runs.base.cases, has_it)) continue;
    double limit = usual;
    for (const Sensitivity& one : perfd::calibrate(runs.base, runs.head, {&budget, 1})) {
      if (one.budget && one.rounds_needed.value_or(SIZE_MAX) > calibration_rounds[1])
        limit = std::clamp(one.tightest[1], usual, 0.5);
    }
    text += fmt::format(
        "\n# {}{}\n[[budgets]]\nmetric = \"{}\"\nmax_increase = \"{:.0f}%\"\nignore_below_ms = "
        "{}\n",
        purpose,
        limit > usual ? fmt::format(" A quieter machine could take {:g}%.", 100 * usual) : "", name,
        std::ceil(100 * limit - 1e-9), ignored_ms);
  }
  return text;
}

std::string rate_text(const std::string& channel) {
  const bool is_fps = is_named_like_a_frame_rate(channel);
  return fmt::format(
      "\n# By its name, this is a {1}.\n{0}[channels.{2}]\n{0}better = \"higher\"\n{0}unit = "
      "\"{3}\"\n\n{0}[[budgets]]\n{0}metric = {4}\n{0}max_decrease = \"10%\"\n",
      is_fps ? "" : "# ",
      is_fps ? "frame rate, so higher is better" : "rate. Use these lines if higher is better",
      toml_string(channel), is_fps ? "fps" : "1/s", toml_string(channel + ".median"));
}

std::string counter_budgets_text(const Run& run) {
  std::string text;
  const std::vector<Case> cases = cases_of(run);
  for (const auto& [channel, frames] : run.cases.begin()->second.any_round().channels) {
    const Metric metric{&kinds::channel, channel, Statistic::mean};
    if (!metric.is_counter()) continue;
    if (is_named_like_a_rate(channel)) {
      text += rate_text(channel);
      continue;
    }
    bool repeats = true;
    double most = 0;
    for (const Case& subject : cases) {
      const Samples samples{run, subject, Pace::lockstep};
      repeats &= samples.has(metric) && samples.repeats(metric) > 0;
      if (samples.has(metric)) most = std::max(most, samples.pooled(metric));
    }
    const std::string budget =
        fmt::format("{0}[[budgets]]\n{0}metric = {1}\n{0}max_increase = {2}\n", repeats ? "" : "# ",
                    toml_string(metric.name()), most > 0 ? "\"10%\"" : "0");
    text += fmt::format("\n# Up to {} a frame today. It {}.\n{}", format_number(most),
                        repeats ? "repeats exactly, so a few rounds decide it"
                                : "varies from round to round, so try this before relying on it",
                        budget);
  }
  return text;
}

Exit init(const InitOptions& options) {
  const std::filesystem::path folder = config_folder();
  const std::filesystem::path file = folder / config_file_name;
  if (exists(file) && !options.force)
    throw Error{"{} exists already; --force replaces it", file.string()};
  const Size size = Size::parse(options.size);

  const Config& config = options.config;
  const Testbed testbed = console_testbed();
  const Build build = build_in_place(folder, config, "the game");
  run_build(build, testbed.monitor);
  std::string name = config.name;
  const Suite suite = fit_suite(build, size, testbed, name);
  if (name.empty()) name = folder.filename();
  const RunPair runs = measure_rounds(build, build, {config, suite, {first_rounds}}, testbed);

  std::string text = fmt::format(
      "# How perfd builds, runs and judges this game. The commands run in this folder.\nname = "
      "{}\n",
      toml_string(abridged(name, 190)));
  if (!config.build.empty()) text += fmt::format("build = {}\n", toml_string(config.build));
  text += fmt::format("run = {}\n", toml_string(config.run));
  if (config.transport == TransportKind::tcp) text += "transport = \"tcp\"\n";
  text += suite_text(suite, runs.round_time) + time_budgets_text(runs) +
          counter_budgets_text(runs.base);
  text +=
      "\n# Where higher is better, put better = \"higher\" in [channels.NAME], and use "
      "`max_decrease`.\n"
      "# `scene`, `entities` and `size` narrow a budget, and `max` sets a ceiling:\n"
      "# [[budgets]]\n# metric = \"frame_ms.p95\"\n# max = 16.7\n";
  const Config written = parse_config(text);
  write_file(file, text);

  print_result(doubts_text(find_doubts(runs.base, runs.head, written.budgets, {}),
                           warnings_of(runs.base), painter()) +
               fmt::format("Wrote {}, with {} and {}.\nCheck the game with `perfctl doctor`, and "
                           "commit the file. `perfctl gate` is then the line for CI.\n",
                           painter()(file.string()), counted(runs.base.cases.size(), "case"),
                           counted(written.budgets.size(), "budget")));
  return Exit::pass;
}

}  // namespace

Subcommand define_init() {
  static InitOptions options;
  const Choice transports{{"stdio", "tcp"}, [](std::size_t index) {
                            options.config.transport = static_cast<TransportKind>(index);
                          }};
  return {"init",
          "Measure a game, and write a perf.toml that fits it",
          {required({"--run", &options.config.run, "The shell command that starts the game"}),
           {"--build", &options.config.build, "The one that builds it, if any does"},
           {"--name", &options.config.name, "By default, what the game calls itself"},
           {"--size", &options.size, "The window", "WxH"},
           {"--transport", transports, "How to reach the game"},
           {"--force", &options.force, "Replace a perf.toml that is there"}},
          [] { return init(options); },
          {"perfctl init --build 'cmake -B build && cmake --build build' --run build/my_game",
           "perfctl init --run 'love .'"}};
}

}  // namespace perfd::cli
