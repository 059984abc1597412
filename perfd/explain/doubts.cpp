#include "perfd/explain/doubts.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "perfd/support/collect.hpp"
#include "perfd/verdict/dead_timer.hpp"
#include "perfd/verdict/difference.hpp"
#include "perfd/verdict/frame_cap.hpp"
#include "perfd/verdict/unequal_captures.hpp"

namespace perfd {
namespace {

std::optional<Doubt> frame_cap(const Run& base, const Run& head) {
  const std::map<Case, FrameCap> caps = find_frame_caps(base, head);
  if (caps.empty()) return std::nullopt;
  const auto& [subject, cap] =
      *std::ranges::max_element(caps, {}, [](const auto& one) { return one.second.hidden_ms; });
  const std::string hidden = cap.hidden_ms > 0
                                 ? fmt::format("the head's {:.2g} ms of extra work", cap.hidden_ms)
                                 : "how much work they take";
  return Doubt{"frame_cap",
               fmt::format("frames are held to {:g} fps in {}, which hides {}; turn off vsync and "
                           "any frame limiter{}",
                           cap.hertz, first_and_more(subject, caps.size()), hidden,
                           head.imported ? "" : " when PERFD_BENCH is 1")};
}

std::optional<Doubt> dead_channel(const Run& head, std::span<const Budget> budgets) {
  std::set<std::string> series;
  for (const Budget& budget : budgets) {
    if (is_on_dead_timer(budget, head))
      series.insert(budget.metric.is_per_ladder() ? "frame_ms" : budget.metric.series);
  }
  if (series.empty()) return std::nullopt;
  return Doubt{"dead_channel",
               fmt::format("the head reports 0 for {} in every frame, so a budget there would pass "
                           "anything; mend the timer, or drop the budget",
                           fmt::join(series, ", "))};
}

std::optional<Doubt> unequal_captures(const Run& base, const Run& head) {
  const std::map<Case, std::string> unequal = find_unequal_captures(base, head);
  if (unequal.empty()) return std::nullopt;
  const auto& [subject, difference] = *unequal.begin();
  return Doubt{"unequal_captures",
               fmt::format("the captures of {} do not cover like play: {}",
                           first_and_more(subject, unequal.size()), difference)};
}

bool hash_varies(const Run& run, const Case& subject) {
  return run.cases.contains(subject) && !run.cases.at(subject).is_deterministic();
}

/// For a game with no hash. Noise on one core changes from frame to frame, so a ratio that holds
/// for a whole round and is quite another in the next comes from the game.
bool level_varies(const Run& base, const Run& head, const Change& change) {
  if (change.pace != Pace::one_core || change.rounds < rounds_to_trust_a_tie ||
      change.metric.series != "frame_ms" || !change.base ||
      change.round_error < 0.15 * *change.base)
    return false;
  const std::vector<Round>& before = base.cases.at(change.subject).one_core;
  const std::vector<Round>& after = head.cases.at(change.subject).one_core;
  std::vector<double> errors;
  for (std::size_t round = 0; round < std::min(before.size(), after.size()); ++round) {
    errors.push_back(Estimate::of_mean(differences(frames_of(before[round], change.metric),
                                                   frames_of(after[round], change.metric)))
                         .standard_error);
  }
  return change.metric.statistic <= Statistic::mean && change.round_error > 8 * median(errors);
}

std::optional<Doubt> not_deterministic(const Run& base, const Run& head,
                                       std::span<const Change> judged) {
  std::set<Case> cases;
  for (const Run* run : {&base, &head}) {
    for (const auto& [subject, record] : run->cases) {
      if (!record.is_deterministic()) cases.insert(subject);
    }
  }
  const bool hashes_differ = !cases.empty();
  for (const Change& change : judged) {
    if (!hashes_differ && change.verdict == Verdict::inconclusive &&
        level_varies(base, head, change))
      cases.insert(change.subject);
  }
  if (cases.empty()) return std::nullopt;
  const char* symptom = !hashes_differ ? "takes quite another time"
                        : head.wrapped ? "ends on another picture"
                                       : "ends in another state";
  const char* advice =
      head.wrapped ? "that only widens the intervals, and `perfctl doctor --only determinism` "
                     "shows where two plays part, and why"
                   : "seed every random generator from `seed`, use a fixed tick, and check with "
                     "`perfctl doctor --only determinism`";
  return Doubt{"not_deterministic",
               fmt::format("the game is not deterministic: each round of {} {}, so the builds do "
                           "not play the same frames; {}",
                           first_and_more(*cases.begin(), cases.size()), symptom, advice)};
}

std::optional<Doubt> no_spare_cores(const Run& head) {
  std::vector<Case> cases = cases_of(head);
  std::erase_if(cases, [&](const Case& one) { return !head.cases.at(one).was_crowded(); });
  if (cases.empty()) return std::nullopt;
  return Doubt{"no_spare_cores",
               fmt::format("other programs kept the cores busy throughout {}, so this measures its "
                           "work, and not how well its threads share that; check a change to "
                           "threads or locks on a machine with cores to spare",
                           first_and_more(cases.front(), cases.size()))};
}

std::optional<Doubt> cpu_quota(const Machine& machine) {
  if (!machine.cpu_quota) return std::nullopt;
  return Doubt{"cpu_quota",
               fmt::format("a CPU quota allows the time of {:.2g} of the {} cores, and stalls a "
                           "game that takes more; give the container whole cores instead, as "
                           "with Docker's --cpuset-cpus in place of --cpus",
                           *machine.cpu_quota, machine.cores)};
}

}  // namespace

std::vector<Doubt> find_doubts(const Run& base, const Run& head, std::span<const Budget> budgets,
                               std::span<const Change> judged) {
  std::vector<Doubt> doubts;
  const auto add = [&](const std::optional<Doubt>& doubt) {
    if (doubt) add_doubt(doubts, *doubt);
  };
  add(frame_cap(base, head));
  add(dead_channel(head, budgets));
  add(unequal_captures(base, head));
  add(not_deterministic(base, head, judged));
  add(no_spare_cores(head));
  for (const Run* run : {&head, &base}) {
    std::ranges::for_each(run->doubts, add);
    add(cpu_quota(run->machine));
  }
  return doubts;
}

bool plays_differently_each_time(const Run& base, const Run& head, const Change& change) {
  return level_varies(base, head, change) ||
         std::ranges::any_of(change.cases, [&](const Case& one) {
           return hash_varies(base, one) || hash_varies(head, one);
         });
}

}  // namespace perfd
