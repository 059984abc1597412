#include "perfd/verdict/other_work.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "perfd/model/picture.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/checker.hpp"

namespace perfd {
namespace {

/// Builds that differ this early look different. Neither has had time to play differently.
constexpr int opening_frames = 2;
/// The earlier frames may be too few for any number of rounds to settle.
constexpr std::size_t most_rounds_for_earlier_frames = 22;
constexpr std::string_view what_to_do = "; record the scene again, or accept the change";

int frames_before(const Parting& parting) {
  return std::max(parting.frame - parting.measured_from, 0);
}

/// A count that never moves would be the same whatever was played.
bool have_the_same_draw_calls(const Round& base, const Round& head, const Parting& parting) {
  const auto before = base.channels.find("draw_calls"), after = head.channels.find("draw_calls");
  if (before == base.channels.end() || after == head.channels.end()) return false;
  const std::span<const double> calls = before->second;
  return before->second == after->second &&
         !all_equal(calls.subspan(std::min<std::size_t>(frames_before(parting), calls.size() - 1)));
}

/// The earliest in the change's cases from which the builds played differently, or null.
const Parting* start_of_other_work(const Change& change, const Run& base, const Run& head) {
  const Parting* earliest = nullptr;
  for (const Case& subject : change.cases) {
    const Parting* parting = parting_of(base, head, subject);
    if (parting == nullptr || parting->frame <= opening_frames ||
        have_the_same_draw_calls(base.cases.at(subject).any_round(),
                                 head.cases.at(subject).any_round(), *parting))
      continue;
    if (earliest == nullptr || parting->frame < earliest->frame) earliest = parting;
  }
  return earliest;
}

/// As if these cases alone had been measured, and only for so many frames.
Run cut_short(const Run& run, std::span<const Case> cases, std::size_t frames) {
  Run shorter{.pairing = run.pairing, .channels = run.channels, .shard = run.shard};
  for (const Case& subject : cases) {
    CaseRecord& record = shorter.cases[subject] = run.cases.at(subject);
    for (const Pace pace : all_paces) {
      for (Round& round : record.at(pace)) {
        for (NamedSeries* all : {&round.channels, &round.scopes}) {
          for (auto& [name, series] : *all) series.resize(std::min(series.size(), frames));
        }
      }
    }
  }
  return shorter;
}

std::string describe_earlier(const Change& earlier, int frames) {
  const std::optional<double> fraction = earlier.relative(earlier.delta);
  constexpr std::array outcomes{"within the budget", "too noisy to judge", "past the budget too"};
  return fmt::format(
      "over the {} before it, the change is {}, {}", counted(frames, "measured frame"),
      fraction ? fmt::format("{:+.1f}%", 100 * *fraction) : fmt::format("{:+.3g}", earlier.delta),
      outcomes.at(static_cast<std::size_t>(earlier.verdict)));
}

void judge_earlier_frames(Change& change, const Parting& parting, const Run& base, const Run& head,
                          const ErrorRates& rates) {
  const bool is_loss = change.verdict == Verdict::fail;
  Change::OtherWork work{parting.frame, frames_before(parting), 0, true};
  std::string comparison = "no measured frame comes before it";
  if (work.frames_before > 0) {
    const Run before = cut_short(base, change.cases, work.frames_before);
    const Run after = cut_short(head, change.cases, work.frames_before);
    const Change earlier = Checker{before, after, rates}.apply(*change.budget, change.cases);
    const bool may_fail = earlier.worsening() > earlier.allowed.value_or(0);
    if (!is_loss && !may_fail) return;
    work.delta_before = earlier.delta;
    work.may_explain_it = earlier.verdict != Verdict::fail;
    comparison = describe_earlier(earlier, work.frames_before);
    // A large loss fails in a few rounds, and the earlier frames' smaller one may need more.
    if (may_fail && earlier.rounds < most_rounds_for_earlier_frames && !change.wants)
      change.wants = earlier.wants;
    // Lighter frames have hidden it, so theirs are not the figures to show.
    if (!is_loss && !work.may_explain_it) change = earlier;
  }
  change.other_work = work;
  change.note = fmt::format("the builds did different work from frame {}, and {}{}", parting.frame,
                            comparison, work.may_explain_it ? what_to_do : "");
  if (work.may_explain_it) change.verdict = Verdict::inconclusive;
}

/// As when the head shows an error, or stays in a menu, where the base plays.
bool has_left_the_scene(const Change& change, const Run& base, const Run& head) {
  const CaseRecord &before = base.cases.at(change.cases[0]),
                   &after = head.cases.at(change.cases[0]);
  constexpr int unlike_colour = 32;
  return change.metric.is_frame_time() && *change.head < *change.base / 2 &&
         before.is_deterministic() && !before.picture.empty() && !after.picture.empty() &&
         changed_fraction(before.picture, after.picture, unlike_colour) > 0.5;
}

}  // namespace

bool may_rest_on_other_work(const Change& change) {
  const bool is_of_frames = change.metric.is_of_frames() || change.metric.is_per_ladder();
  if (!change.budget->is_relative() || !is_of_frames || !change.base || !change.head) return false;
  // Short of that, lighter frames could hide a loss only by being just as much lighter.
  const bool is_large_gain = change.metric.is_timed() && change.allowed &&
                             -change.worsening() > *change.allowed && change.moved;
  return change.verdict != Verdict::pass || is_large_gain;
}

bool ends_otherwise_by_chance(const Run& base, const Run& head, const Case& subject) {
  const CaseRecord &before = base.cases.at(subject), &after = head.cases.at(subject);
  const auto ends_alike = [&](Pace pace) {
    return std::ranges::count(after.at(pace), before.any_round().state_hash, &Round::state_hash) >
           0;
  };
  return base.wrapped &&
         (!before.is_deterministic() ||
          (!after.is_deterministic() && std::ranges::any_of(all_paces, ends_alike)));
}

const Parting* parting_of(const Run& base, const Run& head, const Case& subject) {
  const CaseRecord &before = base.cases.at(subject), &after = head.cases.at(subject);
  const bool is_known = are_paired(base, head) && before.parting && after.parting &&
                        before.is_deterministic() && after.is_deterministic();
  return is_known ? &*after.parting : nullptr;
}

void withhold_for_other_work(std::span<Change> changes, const Run& base, const Run& head,
                             const ErrorRates& rates) {
  // An adapter sets its own scene up, so what that scene costs is the game's to answer for.
  if (!base.wrapped || !head.wrapped) return;
  for (Change& change : changes) {
    if (change.verdict == Verdict::inconclusive || !may_rest_on_other_work(change)) continue;
    if (const Parting* parting = start_of_other_work(change, base, head)) {
      judge_earlier_frames(change, *parting, base, head, rates);
    } else if (has_left_the_scene(change, base, head)) {
      change.verdict = Verdict::inconclusive;
      change.note = fmt::format(
          "the head ends on quite another picture in under half the time, as "
          "if it had not reached the scene{}",
          what_to_do);
    }
  }
}

void count_other_work(std::span<Change> changes) {
  for (Change& change : changes) {
    if (!change.note.ends_with(what_to_do)) continue;
    change.verdict = change.worsening() > 0 ? Verdict::fail : Verdict::pass;
    change.note.resize(change.note.size() - what_to_do.size());
  }
}

}  // namespace perfd
