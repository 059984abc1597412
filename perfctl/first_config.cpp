#include "perfctl/first_config.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "perfd/formats/toml_editor.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/calibration.hpp"

namespace perfd::cli {
namespace {

constexpr const char* more_budgets_text = R"(
# Where higher is better, put better = "higher" in [channels.NAME], and use `max_decrease`.
# `scene`, `entities` and `size` narrow a budget, and `max` sets a ceiling:
# [[budgets]]
# metric = "frame_ms.p95"
# max = 16.7
)";

constexpr const char* scenes_text = R"(
# With no scenes, the game is measured as it starts, untouched. `perfctl record NAME` adds a
# scene that you play. A scene may also have arguments, which are added to `run`:
# [scenes.boss]
# args = "--level 3 --width $PERFD_WIDTH --height $PERFD_HEIGHT"
)";

std::string suite_text(const Suite& suite, Seconds round_time) {
  std::string text = fmt::format(
      "\n# A round of every case took {:.1f} s here, and a gate takes 3 to 80 rounds.\n"
      "[suites.default]\n",
      round_time.count());
  if (!suite.scenes.empty())
    text += fmt::format("scenes = [{}]\n", fmt::join(collect(suite.scenes, toml_string), ", "));
  if (!suite.entities.empty())
    text += fmt::format("entities = [{}]\n", fmt::join(suite.entities, ", "));
  return text + fmt::format("sizes = [\"{}\"]\nwarmup_frames = {}\nframes = {}\n",
                            to_string(suite.sizes[0]), suite.settings.warmup_frames,
                            suite.settings.frames);
}

/// The budget's limit, or as much more as this machine needs to decide it.
double decidable_limit(const Budget& budget, const RunPair& runs, bool is_wrapped) {
  // Of a wrapped game we have seen only the title screen, whose noise says little about the scenes
  // to come. So its limit is raised only if it is far beyond what any number of rounds can decide.
  const std::size_t patience = is_wrapped ? calibration_rounds.size() - 1 : 1;
  for (const Sensitivity& one : perfd::calibrate(runs.base, runs.head, {&budget, 1})) {
    if (!one.budget || one.rounds_needed.value_or(SIZE_MAX) <= calibration_rounds.at(patience))
      continue;
    if (!is_wrapped || one.tightest[patience] > 2 * budget.limit)
      return std::clamp(one.tightest[patience], budget.limit, 0.5);
  }
  return budget.limit;
}

std::string time_budgets_text(const RunPair& runs, bool is_wrapped) {
  struct Usual {
    const char* metric;
    double limit;
    const char* purpose;
  };
  std::vector<Usual> usuals{{"frame_ms.median", 0.03, "The typical frame."},
                            {"frame_ms.mean", 0.1, "Sees the cost that only some frames pay."}};
  // The wrapper can only guess where the update ends.
  if (!is_wrapped) usuals.push_back({"update_ms.median", 0.1, "Drawing can hide the simulation."});
  // With no budget on the update, the frame's has to see smaller changes.
  const double ignored_ms = is_wrapped ? 0.02 : 0.05;

  std::string text;
  for (const auto& [name, usual, purpose] : usuals) {
    const Budget budget{.metric = Metric::parse(name),
                        .limit = usual,
                        .is_fraction = true,
                        .ignore_below_ms = ignored_ms};
    const auto has_it = [&](const auto& entry) {
      return entry.second.any_round().channels.contains(budget.metric.series);
    };
    if (!std::ranges::all_of(runs.base.cases, has_it)) continue;
    const double limit = decidable_limit(budget, runs, is_wrapped);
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

/// What a counter did in a build that was compared with itself.
struct CounterSpread {
  bool is_everywhere = true;
  double most = 0;
  /// Between two rounds of a case: the largest difference, and the largest as a share of its value.
  double widest = 0, widest_share = 0;
};

CounterSpread spread_of(const Metric& metric, const RunPair& runs) {
  CounterSpread spread;
  for (const Case& subject : cases_of(runs.base)) {
    for (const Pace pace : {Pace::lockstep, Pace::one_core}) {
      const Samples base{runs.base, subject, pace}, head{runs.head, subject, pace};
      if (!base.has(metric) || !head.has(metric)) return {.is_everywhere = false};
      std::vector<double> values = base.per_round(metric);
      std::ranges::copy(head.per_round(metric), std::back_inserter(values));
      const auto [least, most] = std::ranges::minmax(values);
      spread.most = std::max(spread.most, most);
      if (most == least) continue;
      spread.widest = std::max(spread.widest, most - least);
      spread.widest_share = std::max(spread.widest_share, (most - least) / std::abs(mean(values)));
    }
  }
  return spread;
}

/// Twice what chance was seen to do is decided in a few rounds.
std::string counter_text(const Metric& metric, const CounterSpread& spread, bool is_wrapped) {
  const auto text = [&](const std::string& remark, const std::string& limit, bool is_sure) {
    return fmt::format(
        "\n# Up to {1} a frame today. It {2}.\n{0}[[budgets]]\n{0}metric = {3}\n{0}max_increase = "
        "{4}\n",
        is_sure ? "" : "# ", format_number(spread.most), remark, toml_string(metric.name()), limit);
  };
  const std::string percent =
      fmt::format("\"{:.0f}%\"", std::max(10.0, 5 * std::ceil(2 * spread.widest_share / 0.05)));
  if (!spread.is_everywhere) {
    return fmt::format(
        "\n# Only some scenes have this, so name one.\n# [[budgets]]\n# metric = {}\n# scene = "
        "\"\"\n# max_increase = \"10%\"\n",
        toml_string(metric.name()));
  }
  // What a title screen does without, the game itself may need.
  if (is_wrapped && spread.most == 0)
    return text("may be more in play, so try this once there is a scene", percent, false);
  // One more error may mean work that is no longer done, however many there were.
  const bool may_grow = spread.most > 0 && metric.series != "errors";
  if (spread.widest == 0)
    return text("repeats exactly, so a few rounds decide it", may_grow ? percent : "0", true);
  const std::string varies = "varies by up to " + format_number(spread.widest) + " between rounds";
  if (spread.widest_share <= 0.25) return text(varies, percent, true);
  // In some case it is next to nothing, where no percentage would hold.
  if (spread.widest <= std::max(spread.most / 8, 0.5) && !is_wrapped)
    return text(varies, fmt::format("{:.0f}", std::ceil(2 * spread.widest)), true);
  return text(varies + ", so try this before relying on it", "\"10%\"", false);
}

std::string counter_budgets_text(const RunPair& runs, bool is_wrapped) {
  std::string text;
  for (const auto& [channel, frames] : runs.base.cases.begin()->second.any_round().channels) {
    const Metric metric{&kinds::channel, channel, Statistic::mean};
    if (!metric.is_counter()) continue;
    text += is_named_like_a_rate(channel)
                ? rate_text(channel)
                : counter_text(metric, spread_of(metric, runs), is_wrapped);
  }
  return text;
}

}  // namespace

std::string commands_text(const Config& config) {
  std::string text = fmt::format(
      "# How perfd builds, runs and judges this game. The commands run in this folder.\nname = "
      "{}\n",
      toml_string(abridged(config.name, 190)));
  if (!config.build.empty()) text += fmt::format("build = {}\n", toml_string(config.build));
  text += fmt::format("run = {}\n", toml_string(config.run));
  if (config.transport == TransportKind::tcp) text += "transport = \"tcp\"\n";
  if (!config.harness.empty()) {
    text += fmt::format("# Laid over commits from before perfd.\nharness = [{}]\n",
                        fmt::join(collect(config.harness, toml_string), ", "));
  }
  if (config.wrap)
    text += "# The game has no adapter, so perfd steps it from outside.\nwrap = true\n";
  return text;
}

std::string first_config_text(const Config& config, const Suite& suite, const RunPair& runs) {
  return commands_text(config) + suite_text(suite, runs.round_time) +
         time_budgets_text(runs, config.wrap) + counter_budgets_text(runs, config.wrap) +
         more_budgets_text + (config.wrap ? scenes_text : "");
}

}  // namespace perfd::cli
