#include "perfd/model/summary.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "perfd/model/metric_reader.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Records = std::map<Case, CaseRecord>;

/// Without its metrics.
CaseSummary begin_summary(const Run& run, const Case& subject, std::span<const Round> rounds,
                          const CaseFrames& frames) {
  const Stream frame_ms = frames.read(Metric::frame_ms(Statistic::mean), 0, rounds.size());
  CaseSummary summary{.subject = subject,
                      .rounds = rounds.size(),
                      .frames = frame_ms.size,
                      .state_hash = rounds[0].state_hash};
  if (run.imported && run.imported->of_frames) {
    if (const double slow_ms = mean_of_top_percent(frame_ms); slow_ms > 1e-6)
      summary.metrics[one_percent_low] = 1000 / slow_ms;
  }
  return summary;
}

/// All that the warnings need of a case: each pace's first round, and one that ended otherwise.
CaseRecord telling_rounds(const CaseRecord& record) {
  CaseRecord kept;
  for (const Pace pace : all_paces) {
    std::vector<Round>& rounds = kept.at(pace);
    for (const Round& round : record.at(pace)) {
      if (rounds.empty() || (rounds.size() == 1 && round.state_hash != rounds[0].state_hash))
        rounds.push_back(round);
    }
  }
  return kept;
}

/// Whether launching the game for each case costs more than playing it.
bool is_slow_to_launch(const Records& cases) {
  if (cases.size() < 2) return false;
  std::vector<double> launches_ms, plays_ms;
  for (const auto& [subject, record] : cases) {
    const Round& round = record.any_round();
    if (!round.launch_ms) return false;
    launches_ms.push_back(*round.launch_ms);
    plays_ms.push_back(round.played_ms.value_or(0) + round.setup_ms.value_or(0));
  }
  constexpr double noticeable_ms = 2000;
  return median(launches_ms) > std::max(noticeable_ms, mean(plays_ms));
}

std::vector<std::string> warnings_for(const Run& run, const Records& cases) {
  std::vector<std::string> warnings;
  if (run.imported) warnings = run.imported->caveats;
  if (!run.harness_from.empty()) {
    warnings.push_back(note_of_borrowing(run.commit.empty() ? "the build" : short_hash(run.commit),
                                         run.harness_from));
  }
  if (run.game.debug) warnings.emplace_back("the game is an unoptimised build");
  if (!run.game.gpu_sync) warnings.emplace_back("frame times leave out the wait for the GPU");

  std::set<std::pair<Size, Size>> resized;
  std::vector<Case> nondeterministic;
  for (const auto& [subject, record] : cases) {
    const Size framebuffer = record.any_round().framebuffer;
    if (framebuffer != subject.size) resized.emplace(subject.size, framebuffer);
    if (!record.is_deterministic()) nondeterministic.push_back(subject);
  }
  for (const auto& [asked, got] : resized) {
    warnings.push_back(
        fmt::format("asked for {}, the game drew at {}", to_string(asked), to_string(got)));
  }
  if (is_slow_to_launch(cases)) {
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

}  // namespace

Summary summarize(const CaseSource& source, const SummaryVisitors& visit) {
  const Run& run = source.header();
  Summary summary;
  const auto metrics_for = [&](const Metric& metric, const Case& subject) -> Metrics& {
    if (metric.is_scope()) return summary.cases.back().scopes[metric.series];
    if (!metric.is_per_ladder()) return summary.cases.back().metrics;
    if (summary.ladders.empty() || summary.ladders.back().subject != subject)
      summary.ladders.push_back({subject});
    return summary.ladders.back().metrics;
  };
  const auto keep = [&](const Reading& one) {
    metrics_for(one.metric, one.subject)[one.metric.name()] = one.pooled;
    if (visit.reading) visit.reading(one);
  };
  using enum MetricReader::Detail;
  MetricReader reader{run.channels, visit.reading ? per_round : pooled, keep};
  Records cases;
  source.for_each_case([&](const Case& subject, const CaseRecord& record, const auto& frames) {
    summary.cases.push_back(begin_summary(run, subject, record.preferring(Pace::alone), frames));
    reader.read(subject, record, frames);
    cases[subject] = telling_rounds(record);
    if (visit.finished_case) visit.finished_case(std::exchange(summary.cases, {}).front());
  });
  reader.finish();

  summary.warnings = warnings_for(run, cases);
  if (std::ranges::any_of(cases, [](const auto& entry) { return entry.second.alone.empty(); })) {
    summary.warnings.emplace_back(
        "these frames took turns with another build's, so they read higher than they would alone");
  }
  return summary;
}

Summary summarize(const Run& run) {
  return summarize(LoadedCases{run});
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
  return warnings_for(run, run.cases);
}

std::string note_of_borrowing(const std::string& build, const std::string& lender) {
  return fmt::format("{} has no perf.toml, so it was measured with the harness of {}", build,
                     lender);
}

}  // namespace perfd
