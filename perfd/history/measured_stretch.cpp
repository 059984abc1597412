#include "perfd/history/measured_stretch.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "perfd/history/noise.hpp"
#include "perfd/history/scope_shares.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

/// About how often a flat history may seem to rise.
constexpr double false_entry_rate = 0.001;
/// In standard errors, for a scope to be named.
constexpr double least_scope_errors = 3;
/// A level is read from only so many results for each one that a transition spans, or a drift
/// nearby would be charged to it.
constexpr std::size_t level_reach = 4;

/// Stands for the place of an anchor that is not in the stretch.
constexpr std::size_t elsewhere = SIZE_MAX;

/// Its own place, for a result that is no ratio.
std::size_t anchor_place(std::span<const LedgerCommit> commits, std::size_t place) {
  if (place == elsewhere || !commits[place].frame_ms) return elsewhere;
  return commits[place].frame_ms->anchor ? commits[place].anchor.value_or(elsewhere) : place;
}

/// The raw result from which a chain of anchors has its scale.
std::size_t first_anchor_place(std::span<const LedgerCommit> commits, std::size_t place) {
  // Commits that were measured again can be each other's anchors.
  for (std::size_t hops = 0; hops < commits.size(); ++hops) {
    if (anchor_place(commits, place) == place) return place;
    place = anchor_place(commits, place);
  }
  return elsewhere;
}

}  // namespace

std::vector<std::size_t> edits_between(std::span<const LedgerCommit> commits, std::size_t from,
                                       std::size_t to) {
  std::vector<std::size_t> places;
  if (commits[from].tree == commits[to].tree) return places;
  for (std::size_t place = from + 1; place <= to; ++place) {
    if (commits[place].tree != commits[place - 1].tree) places.push_back(place);
  }
  return places;
}

MeasuredStretch::MeasuredStretch(std::span<const LedgerCommit> commits,
                                 const std::map<std::string, Line>& scopes)
    : commits_{commits} {
  for (std::size_t place = 0; place < commits.size(); ++place) {
    if (commits[place].frame_ms) places_.push_back(place);
  }
  const auto frames = collect(places_, [&](std::size_t place) { return *commits[place].frame_ms; });
  frames_ = with_reliable_errors(frames, frames);
  doubt_contradicted_results();
  self_times_ = self_times_by_result(frames, scopes);
  for (auto& [scope, points] : self_times_)
    points = with_reliable_errors(std::move(points), frames);

  // Each result is one more chance for noise, and a few more rounds to know it by.
  const auto count = static_cast<double>(frames.size());
  const Estimate noise{.standard_error = 1, .degrees_of_freedom = 2 * count};
  least_errors_ = noise.bounds(false_entry_rate / count).high;
}

DraftEntry MeasuredStretch::overall() const {
  const std::size_t last = frames_.size() - 1;
  DraftEntry draft = compare({0, 0}, {last, last});
  draft.doubt_ms = std::max(
      draft.doubt_ms, least_errors_ * std::hypot(frames_.front().error, frames_.back().error));
  return draft;
}

std::vector<DraftEntry> MeasuredStretch::drafts() const {
  const std::vector<Transition> transitions = find_transitions(observations(), least_errors_);
  std::vector<DraftEntry> found;
  for (std::size_t number = 0; number < transitions.size(); ++number) {
    const auto [from, to, gradual] = transitions[number];
    const std::size_t reach = level_reach * (to - from) - 1;
    const std::size_t first = number > 0 ? transitions[number - 1].to : 0;
    const std::size_t last =
        number + 1 < transitions.size() ? transitions[number + 1].from : frames_.size() - 1;
    DraftEntry& draft = found.emplace_back(
        compare({from - std::min(reach, from - first), from}, {to, std::min(to + reach, last)}));
    draft.entry.suspects = edits_between(commits_, places_[from], places_[to]);
    draft.entry.gradual = gradual;
  }
  return found;
}

/// A result that stands out from both neighbours, though one has the same files, is a bad one.
void MeasuredStretch::doubt_contradicted_results() {
  for (std::size_t index = 1; index + 1 < frames_.size(); ++index) {
    const auto is_twin = [&](std::size_t other) {
      return commits_[places_[index]].tree == commits_[places_[other]].tree;
    };
    Point& point = frames_[index];
    const double over_previous = point.steady - frames_[index - 1].steady;
    const double over_next = point.steady - frames_[index + 1].steady;
    if (over_previous * over_next <= 0 || !(is_twin(index - 1) || is_twin(index + 1))) continue;
    point.error = std::max(point.error, std::min(std::abs(over_previous), std::abs(over_next)) / 2);
  }
}

std::vector<Observation> MeasuredStretch::observations() const {
  std::vector<Observation> all;
  double edits = 0;
  for (std::size_t index = 0; index < frames_.size(); ++index) {
    if (index > 0) edits += edits_between(commits_, places_[index - 1], places_[index]).size();
    all.push_back({edits, frames_[index].steady, frames_[index].error});
  }
  return all;
}

MeasuredStretch::Weights MeasuredStretch::weights_between(Level before, Level after) const {
  const auto precision = [&](std::size_t index) { return std::pow(frames_[index].error, -2); };
  Weights weights;
  for (const auto& [level, sign] : {std::pair{before, -1}, std::pair{after, 1}}) {
    double sum = 0;
    for (std::size_t index = level.first; index <= level.last; ++index) sum += precision(index);
    for (std::size_t index = level.first; index <= level.last; ++index)
      weights.emplace_back(index, sign * (precision(index) / sum));
  }
  return weights;
}

/// All results inherit their anchor's error, and the machine's speed on the day of the first
/// anchor. Those cancel only as far as the two levels have the same anchors.
double MeasuredStretch::inherited_doubt_ms(const Weights& weights) const {
  const auto uncancelled = [&](auto source_of) {
    std::map<std::size_t, double> by_source;
    for (const auto& [index, weight] : weights)
      by_source[source_of(commits_, places_[index])] += weight;
    double squares = 0;
    for (const auto& [source, weight] : by_source) squares += weight * weight;
    return std::sqrt(squares / 2);
  };
  const Point& sample = frames_[weights.front().first];
  return std::max(uncancelled(anchor_place) * least_errors_ * sample.error,
                  uncancelled(first_anchor_place) * least_drift * sample.steady);
}

/// The frame and every scope are weighed alike, so that their changes add up.
DraftEntry MeasuredStretch::compare(Level before, Level after) const {
  const Weights weights = weights_between(before, after);
  const auto change_of = [&](std::span<const Point> points) {
    Estimate change;
    for (const auto& [index, weight] : weights) {
      change.center += weight * (points[index].steady - points[before.last].steady);
      change.standard_error = std::hypot(change.standard_error, weight * points[index].error);
    }
    return change;
  };
  const Estimate frame = change_of(frames_);
  // The search has shown that something changed, so these few results need only agree with it.
  DraftEntry draft{.entry = {.delta_ms = frame.center},
                   .before_ms = frames_[before.last].steady,
                   .doubt_ms = std::max(2 * frame.standard_error, inherited_doubt_ms(weights))};
  for (const auto& [scope, points] : self_times_) {
    const Estimate change = change_of(points);
    if (std::abs(change.center) > least_scope_errors * change.standard_error)
      draft.entry.scopes.push_back({scope, change.center});
  }
  return draft;
}

}  // namespace perfd
