#include "perfd/explain/profile/question.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// The clocks say only roughly where a phase begins and ends. So a chain of calls is kept or left
/// out whole, by where its samples fell.
void keep_phase(std::vector<SampledFrame>& frames) {
  struct Amounts {
    double in_phase = 0, all = 0;
  };
  std::map<std::vector<FunctionId>, Amounts> chains;
  std::map<const Stack*, Amounts*> chain_of;
  for (const SampledFrame& frame : frames) {
    for (const auto* side : {&frame.base, &frame.head}) {
      for (const auto& [stack, amount, activity, is_in_phase] : *side) {
        Amounts*& chain = chain_of[stack];
        if (chain == nullptr)
          chain = &chains[collect(std::span{*stack}.first(owner_of(*stack) + 1),
                                  &StackFrame::function)];
        chain->all += amount;
        chain->in_phase += is_in_phase ? amount : 0;
      }
    }
  }
  const auto is_elsewhere = [&](const StackSample& sample) {
    const Amounts& chain = *chain_of.at(sample.stack);
    return chain.in_phase < chain.all / 4;
  };
  for (SampledFrame& frame : frames) {
    std::erase_if(frame.base, is_elsewhere);
    std::erase_if(frame.head, is_elsewhere);
  }
}

double total_of(std::span<const StackSample> samples) {
  double total = 0;
  for (const StackSample& sample : samples)
    total += sample.activity == Activity::awaiting_help ? 0 : sample.amount;
  return total;
}

/// Frames are chosen by how far the builds differ in them, either way, so that the choice cannot
/// make noise look like growth.
std::vector<std::size_t> keep_hitches(std::vector<SampledFrame>& frames,
                                      const ProfileQuestion& question, bool paired) {
  const Series head = collect(frames, [](const SampledFrame& one) { return total_of(one.head); });
  const Series base = paired ? collect(frames, [](auto& one) { return total_of(one.base); })
                             : Series(head.size(), median(head));
  const Statistic tail = question.metric.statistic;
  const double least =
      question.growth.value_or(std::abs(compute(tail, head) - compute(tail, base))) / 2;
  std::vector<SampledFrame> hitches;
  std::set<std::size_t> indices;
  for (std::size_t at = 0; at < frames.size(); ++at) {
    if (std::abs(head[at] - base[at]) <= least) continue;
    hitches.push_back(frames[at]);
    indices.insert(frames[at].index);
  }
  // Then the tail has only moved with all the other frames.
  if (hitches.empty() || 3 * hitches.size() > frames.size()) return {};
  frames = std::move(hitches);
  return {indices.begin(), indices.end()};
}

}  // namespace

std::optional<Resource> ProfileQuestion::resource() const {
  if (metric.is_channel() && metric.series == "allocations") return Resource::allocations;
  if (metric.is_channel() && metric.series == "allocated_kb") return Resource::allocated_kb;
  if (metric.is_timed() && metric.is_of_frames()) return Resource::time;
  return std::nullopt;
}

std::string ProfileQuestion::phase() const {
  for (const std::string_view each : phases) {
    std::string name{each};
    if (metric.is_scope() ? (metric.series + '/').starts_with(name + '/')
                          : metric.series == name + "_ms")
      return name;
  }
  return "";
}

const Change* failure_to_profile(std::span<const Change> changes) {
  const auto found = std::ranges::find_if(changes, [](const Change& change) {
    return change.verdict == Verdict::fail && change.head && !change.rests_on_other_work() &&
           question_about(change).resource();
  });
  return found != changes.end() ? &*found : nullptr;
}

ProfileQuestion question_about(const Change& failure) {
  // What a ladder's metric shows, its top rung shows best.
  if (failure.metric.is_per_ladder() && !failure.cases.empty())
    return {.subject = failure.cases.back(), .pace = failure.pace};
  ProfileQuestion question{failure.subject, failure.metric, failure.pace};
  // A rate such as fps has no change in ms to be explained.
  if (failure.delta > 0 && (failure.metric.is_in_ms() || !failure.metric.is_timed()))
    question.growth = failure.delta;
  return question;
}

std::vector<SampledFrame> relevant_samples(std::vector<SampledFrame> frames,
                                           const ProfileQuestion& question, bool paired,
                                           std::vector<std::size_t>& hitch_frames) {
  if (!question.phase().empty()) keep_phase(frames);
  if (question.metric.statistic > Statistic::mean)
    hitch_frames = keep_hitches(frames, question, paired);
  return frames;
}

}  // namespace perfd
