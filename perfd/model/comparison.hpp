// What comparing two runs yields.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/config.hpp"
#include "perfd/model/profile.hpp"
#include "perfd/support/spelling.hpp"

namespace perfd {

/// From best to worst.
enum class Verdict { pass, inconclusive, fail };
constexpr auto spellings_of(Verdict) {
  return std::array{"pass", "inconclusive", "fail"};
}

/// A scope whose own time, without its children's, accounts for part of a change.
struct Cause {
  std::string scope;
  double delta_ms = 0;
};

/// How the notes start on a check that one core would have passed.
constexpr std::string_view noisy_cores_note = "all cores were too noisy to rule out";
constexpr std::string_view crowded_out_note =
    "the head leaves more to one thread, and no cores were spare to show the cost";

/// The note on a `max` or `min` that passes only as long as the head is no worse.
constexpr std::string_view inherited_note = "the base already breaks this limit";

/// What a budget is applied to.
struct CheckKey {
  Case subject;
  Metric metric;

  auto operator<=>(const CheckKey&) const = default;
};

/// One metric of one case or ladder, on both sides.
struct Change {
  Case subject;
  Metric metric;
  /// The case itself, or the ladder's rungs.
  std::vector<Case> cases;
  /// Without one, the verdict is pass.
  std::optional<Budget> budget;
  Verdict verdict = Verdict::pass;

  /// Absent where that side lacks the case or the channel.
  std::optional<double> base, head;
  /// Head minus base in the metric's unit, with the bounds that the verdict rests on.
  double delta = 0;
  std::optional<Interval> delta_bounds;
  /// Under a `max` or `min` budget: the bounds on the head's own value.
  std::optional<Interval> head_bounds;
  /// What the machine alone may account for, between runs made apart.
  double drift = 0;
  std::size_t rounds = 0;
  /// Of the rounds that the numbers come from.
  Pace pace = Pace::alone;
  /// Whether they are those on all cores, though it has played on one.
  bool overrules_one_core = false;
  /// The standard deviation of what one of them says, in the metric's unit.
  double round_error = 0;
  /// The worsening that a pass must rule out. On one core it can be less than the budget's share
  /// of `base`, since frames are shorter on all.
  std::optional<double> allowed;
  /// Beside a verdict from one core: the bounds on the change that all cores give, as fractions.
  std::optional<Interval> on_all_cores;
  /// Whether the rounds agree, and have done so for too long to be chance.
  bool exact = false;
  /// Whether the sides differ beyond doubt, for better or worse.
  bool moved = false;
  /// Whether any difference is surely too small to matter. With too few rounds, it is neither.
  bool same = false;

  /// For a tail: the same statistic of each frame's median across the rounds.
  struct Tail {
    double base, head;
  };
  std::optional<Tail> recurring_tail;

  /// For a broken budget of a wrapped game, if its replay went another way in the head.
  struct OtherWork {
    int from_frame = 0;
    /// How many measured frames came before that one, and the `delta` of those alone.
    int frames_before = 0;
    double delta_before = 0;
    /// Whether those do not break the budget by themselves.
    bool may_explain_it = false;
  };
  std::optional<OtherWork> other_work;

  /// What the numbers do not say: the base already breaks this limit, the channel is gone.
  std::string note;
  /// The rounds that could settle an inconclusive verdict, or confirm one that rests on a short tie
  /// or on one core. The verdict stands if there are no more rounds to be had.
  std::optional<Pace> wants;
  /// Largest first.
  std::vector<Cause> causes;
  std::vector<FunctionChange> functions;

  CheckKey key() const { return {subject, metric}; }
  /// How far it went the way that its budget limits.
  double worsening() const { return budget.value().direction() * delta; }
  double standard_error() const { return round_error / std::sqrt(rounds); }
  bool rests_on_other_work() const { return other_work && other_work->may_explain_it; }
  bool is_gain() const {
    return delta != 0 && (delta > 0) == (metric.quantity.better == Better::higher);
  }
  /// Whether it passes, or has used under half its budget and lacks only rounds.
  bool looks_harmless() const {
    if (verdict != Verdict::inconclusive) return verdict == Verdict::pass;
    return allowed && worsening() <= *allowed / 2 &&
           (note.empty() || note.starts_with(noisy_cores_note));
  }
  /// An amount as a fraction of the base. Nothing for growth from 0.
  std::optional<double> relative(double amount) const {
    if (!base || !head || (*base == 0 && amount != 0)) return std::nullopt;
    return amount == 0 ? 0 : amount / std::abs(*base);
  }
};

inline Verdict worst_of(std::span<const Change> changes) {
  return changes.empty() ? Verdict::pass
                         : std::ranges::max_element(changes, {}, &Change::verdict)->verdict;
}

inline std::vector<Change> failures_among(std::vector<Change> changes) {
  std::erase_if(changes, [](const Change& one) { return one.verdict != Verdict::fail; });
  return changes;
}

/// A case in which the two builds did not do the same work.
struct Divergence {
  Case subject;
  std::string base_hash, head_hash;
  /// The share of the last frame's pixels that differ, if both sides captured it.
  std::optional<double> changed_pixels;
  bool lost_picture = false;
  /// From which they differ, if that was found. See Parting.
  std::optional<int> first_frame;

  bool state_differs() const { return !base_hash.empty() && base_hash != head_hash; }
};

/// A time as `fixed + per entity + per pixel`. A term is absent if the suite does not vary it.
struct Cost {
  double fixed_ms = 0;
  std::optional<double> per_entity_us;
  std::optional<double> per_pixel_ns;
  /// Each entity costs clearly more at the top of the ladder than below.
  bool superlinear = false;
};

struct CostSplit {
  std::string scene;
  Metric metric;
  Cost base, head;
};

/// How many entities fit 60 fps, read off the ladder. Absent where time does not grow with them.
struct Capacity {
  Case ladder;
  /// A count above this is extrapolated.
  int top_rung = 0;
  std::optional<double> base, head;
};

/// A frame that is slow in nearly every round.
struct Hitch {
  /// Counted from 0, after the warm-up.
  std::size_t frame = 0;
  double frame_ms = 0;
  /// Of the frames around it.
  double usual_ms = 0;
  std::string scope;
};

struct Hitches {
  std::vector<Hitch> recurring;
  /// The share of frames that hitched in only some rounds: the machine's, or a game's random ones.
  double stray_fraction = 0;
};

struct HitchChange {
  Hitches base, head;
};

struct Comparison {
  Verdict verdict = Verdict::pass;
  bool paired = false;
  /// Every budget on every case that it covers, and the main metrics without one. Worst first.
  std::vector<Change> changes;
  /// Cases and channels that only one side has.
  std::vector<std::string> added, removed;
  std::vector<Divergence> divergences;
  std::vector<CostSplit> costs;
  std::vector<Capacity> capacities;
  /// For each case with enough rounds to tell what recurs.
  std::map<Case, HitchChange> hitches;
  std::vector<Doubt> doubts;
  std::vector<std::string> warnings;
  /// Of the leading failure. It is taken after the verdict, and has no part in it.
  std::optional<Profile> profile;
};

}  // namespace perfd
