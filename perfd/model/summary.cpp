#include "perfd/model/summary.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "perfd/model/samples.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Kind = Metric::Kind;

void add(Metrics& metrics, const Samples& samples, const Metric& metric) {
  if (samples.has(metric)) metrics[metric.name()] = samples.pooled(metric);
}

CaseSummary summarize_case(const Run& run, const Case& subject) {
  const Samples samples{run, {&subject, 1}, Pace::alone};
  const Round& first = samples.rounds().front();
  CaseSummary summary{subject, samples.round_count(), 0, {}, {}, first.state_hash};
  std::set<std::string> scopes;
  for (const Round& round : samples.rounds()) {
    summary.frames += round.frame_count();
    for (const auto& [scope, frames] : round.scopes) scopes.insert(scope);
  }
  for (const Statistic statistic : all_statistics) {
    for (const auto& [channel, frames] : first.channels) {
      add(summary.metrics, samples, Metric::of_channel(channel, statistic));
    }
    for (const std::string& scope : scopes) {
      add(summary.scopes[scope], samples, {Kind::scope, scope, statistic});
    }
  }
  if (run.imported && run.imported->of_frames) {
    Series frames;
    for (const Round& round : samples.rounds())
      std::ranges::copy(round.channels.at("frame_ms"), std::back_inserter(frames));
    if (const double slow_ms = mean_of_top_percent(std::move(frames)); slow_ms > 1e-6)
      summary.metrics[one_percent_low] = 1000 / slow_ms;
  }
  add(summary.metrics, samples, {Kind::setup_ms});
  add(summary.metrics, samples, {Kind::peak_rss_kb});
  return summary;
}

}  // namespace

Summary summarize(const Run& run) {
  Summary summary{.warnings = warnings_of(run)};
  const std::vector<Case> cases = cases_of(run);
  for (const Case& subject : cases) summary.cases.push_back(summarize_case(run, subject));
  for (const auto& [ladder, rungs] : ladders_of(cases)) {
    const Samples samples{run, rungs, Pace::alone};
    Metrics& metrics = summary.ladders.emplace_back(LadderSummary{ladder}).metrics;
    add(metrics, samples, {Kind::marginal_us});
    add(metrics, samples, {Kind::smooth_60_up_to});
  }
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
  if (!nondeterministic.empty()) {
    warnings.push_back(fmt::format(
        "the game is not deterministic: its state hash differs from round to round in {}{}",
        to_string(nondeterministic.front()),
        nondeterministic.size() > 1 ? fmt::format(" and {} more", nondeterministic.size() - 1)
                                    : ""));
  }
  return warnings;
}

}  // namespace perfd
