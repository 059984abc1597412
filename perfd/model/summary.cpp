#include "perfd/model/summary.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "perfd/model/samples.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// Without its metrics.
CaseSummary begin_summary(const Run& run, const Case& subject) {
  const std::vector<Round>& rounds = run.cases.at(subject).preferring(Pace::alone);
  CaseSummary summary{
      .subject = subject, .rounds = rounds.size(), .state_hash = rounds[0].state_hash};
  Series frames;
  for (const Round& round : rounds)
    std::ranges::copy(round.channels.at("frame_ms"), std::back_inserter(frames));
  summary.frames = frames.size();
  if (run.imported && run.imported->of_frames) {
    if (const double slow_ms = mean_of_top_percent(std::move(frames)); slow_ms > 1e-6)
      summary.metrics[one_percent_low] = 1000 / slow_ms;
  }
  return summary;
}

/// Whether launching the game for each case costs more than playing it.
bool is_slow_to_launch(const Run& run) {
  if (run.cases.size() < 2) return false;
  std::vector<double> launches_ms, plays_ms;
  for (const auto& [subject, record] : run.cases) {
    const Round& round = record.any_round();
    if (!round.launch_ms) return false;
    launches_ms.push_back(*round.launch_ms);
    plays_ms.push_back(round.played_ms.value_or(0) + round.setup_ms.value_or(0));
  }
  constexpr double noticeable_ms = 2000;
  return median(launches_ms) > std::max(noticeable_ms, mean(plays_ms));
}

}  // namespace

Summary summarize(const Run& run) {
  Summary summary{.warnings = warnings_of(run)};
  const auto metrics_for = [&](const Metric& metric, const Case& subject) -> Metrics& {
    if (metric.is_per_ladder()) {
      if (summary.ladders.empty() || summary.ladders.back().subject != subject)
        summary.ladders.push_back({subject});
      return summary.ladders.back().metrics;
    }
    if (summary.cases.empty() || summary.cases.back().subject != subject)
      summary.cases.push_back(begin_summary(run, subject));
    return metric.is_scope() ? summary.cases.back().scopes[metric.series]
                             : summary.cases.back().metrics;
  };
  for_each_metric(run, cases_of(run), Pace::alone,
                  [&](const Metric& metric, const Case& subject, auto cases) {
                    metrics_for(metric, subject)[metric.name()] =
                        Samples{run, cases, Pace::alone}.pooled(metric);
                  });
  if (std::ranges::any_of(run.cases,
                          [](const auto& entry) { return entry.second.alone.empty(); })) {
    summary.warnings.emplace_back(
        "these frames took turns with another build's, so they read higher than they would alone");
  }
  return summary;
}

std::string describe_machine(const Run& run) {
  std::vector<std::string> parts;
  if (!run.machine.machine_class.empty()) parts.push_back("class " + run.machine.machine_class);
  if (!run.machine.cpu.empty()) {
    parts.push_back(run.machine.cpu);
    if (run.machine.cores > 0) parts.back() += ", " + counted(run.machine.cores, "core");
  }
  if (!run.game.renderer.empty()) parts.push_back(run.game.renderer);
  return fmt::to_string(fmt::join(parts, "; "));
}

std::vector<std::string> warnings_of(const Run& run) {
  std::vector<std::string> warnings;
  if (run.imported) warnings = run.imported->caveats;
  if (run.game.debug) warnings.emplace_back("the game is an unoptimised build");
  if (!run.game.gpu_sync) warnings.emplace_back("frame times leave out the wait for the GPU");

  std::set<std::pair<Size, Size>> resized;
  std::vector<Case> nondeterministic;
  for (const auto& [subject, record] : run.cases) {
    const Size framebuffer = record.any_round().framebuffer;
    if (framebuffer != subject.size) resized.emplace(subject.size, framebuffer);
    if (!record.is_deterministic()) nondeterministic.push_back(subject);
  }
  for (const auto& [asked, got] : resized) {
    warnings.push_back(
        fmt::format("asked for {}, the game drew at {}", to_string(asked), to_string(got)));
  }
  if (is_slow_to_launch(run)) {
    warnings.emplace_back(
        "most of the time went to launching the game anew for each case; `reuse_process = true` in "
        "the suite saves that, but lets one case affect the next");
  }
  if (!nondeterministic.empty()) {
    warnings.push_back(
        "the game is not deterministic: its state hash differs from round to round in " +
        first_and_more(nondeterministic.front(), nondeterministic.size()));
  }
  return warnings;
}

}  // namespace perfd
