#include "perfd/driver/bisect.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "perfd/driver/game.hpp"

namespace perfd {
namespace {

enum class Finding { good, bad, unknown };

/// Two places in a chain.
struct Bounds {
  std::size_t good, bad;
};

/// Closes in until only commits that could not be judged lie between. `test` is given the last
/// good place too.
Bounds narrow(Bounds bounds, const std::function<Finding(Bounds)>& test) {
  for (std::set<std::size_t> unknown;;) {
    std::vector<std::size_t> untried;
    for (std::size_t place = bounds.good + 1; place < bounds.bad; ++place) {
      if (!unknown.contains(place)) untried.push_back(place);
    }
    if (untried.empty()) return bounds;
    const std::size_t middle = untried[untried.size() / 2];
    switch (test({bounds.good, middle})) {
      case Finding::good:
        bounds.good = middle;
        break;
      case Finding::bad:
        bounds.bad = middle;
        break;
      case Finding::unknown:
        unknown.insert(middle);
    }
  }
}

const Change* find_check(std::span<const Change> changes, const Change& like) {
  const auto found = std::ranges::find(changes, like.key(), &Change::key);
  return found != changes.end() ? &*found : nullptr;
}

/// Whether a later step takes a loss back.
bool undoes(std::span<const Change> later, const Change& loss) {
  const Change* gain = find_check(later, loss);
  if (gain == nullptr) return false;
  if (!loss.base || !loss.head)
    return gain->base.has_value() != loss.base.has_value() &&
           gain->head.has_value() == loss.base.has_value();
  // What came between the two may have scaled the cost, or only added to the frame.
  const double scaled = loss.delta + gain->relative(gain->delta).value_or(0) * std::abs(*loss.head);
  const double left = std::min(std::abs(loss.delta + gain->delta), std::abs(scaled));
  return gain->moved && gain->worsening() < 0 &&
         left <= std::max(loss.allowed.value_or(0), loss.worsening() / 5);
}

/// Whether a merge adds more to a check than the commits that it brings, by over a budget.
bool adds_of_its_own(const Change& merge, std::span<const Share> brought) {
  const double direction = merge.budget->direction();
  std::optional<double> explained, scale;
  for (const Share& share : brought) {
    if (share.changes.empty()) return false;
    const Change* part = find_check(share.changes, merge);
    if (part == nullptr) continue;
    if (!part->delta_bounds || !part->base || !merge.base) return false;
    explained = explained.value_or(0) + direction * part->delta_bounds->end(direction);
    // The same code may cost more in the heavier frame that it was merged into.
    if (!scale) scale = *part->base != 0 ? std::max(1.0, std::abs(*merge.base / *part->base)) : 1;
  }
  return !explained ||
         (merge.delta_bounds && merge.allowed &&
          direction * merge.delta_bounds->end(-direction) - *scale * *explained > *merge.allowed);
}

class Bisector {
 public:
  Bisector(const CommitGraph& graph, const CompareCommits& compare, const BisectOptions& options)
      : graph_{graph}, compare_{compare}, options_{options} {
    if (options.whole) trials_[graph.span()].changes = *options.whole;
  }

  Bisection run() {
    std::vector<Share> shares = search(graph_.trunk(), {});
    return {std::move(shares), is_complete_};
  }

 private:
  struct Outcome {
    std::vector<Change> changes;
    std::string failure;
    bool timed_out = false;

    bool is_void() const { return !failure.empty() && !timed_out; }
  };

  /// A failure gets a second try, as it may have been the machine's.
  Outcome trial(const Span& step) {
    if (const auto known = trials_.find(step); known != trials_.end()) return known->second;
    Outcome outcome;
    for (int tries = 0; tries < 2; ++tries) {
      try {
        return trials_[step] = {compare_(step)};
      } catch (const Cancelled&) {
        throw;
      } catch (const TimedOut& error) {
        outcome = {{}, error.what(), true};
      } catch (const Error& error) {
        outcome = {{}, error.what()};
      }
    }
    // The machine may have broken down, so nobody is blamed on the word of an earlier trial.
    std::erase_if(trials_, [](const auto& entry) { return entry.second.failure.empty(); });
    return trials_[step] = outcome;
  }

  bool is_share(const Change& change) const {
    if (change.verdict == Verdict::fail) return true;
    const Change* whole = options_.whole ? find_check(*options_.whole, change) : nullptr;
    return options_.least_share && whole != nullptr && change.moved && change.worsening() > 0 &&
           change.worsening() >= *options_.least_share * whole->worsening();
  }

  /// Whether there is something to find. After a loss, a gain may be its revert.
  bool is_worth_a_search(const Outcome& outcome, std::span<const Share> earlier) {
    const auto stands_out = [&](const Change& change) {
      const auto has_lost = [&](const Share& one) { return find_check(one.changes, change); };
      const bool is_gain = change.moved && -change.worsening() > change.allowed.value_or(0);
      return is_share(change) || looks_guilty(change) ||
             (is_gain && std::ranges::any_of(earlier, has_lost));
    };
    if (outcome.timed_out || std::ranges::any_of(outcome.changes, stands_out)) return true;
    is_complete_ &= !outcome.is_void() && worst_of(outcome.changes) == Verdict::pass;
    return false;
  }

  /// `known` are the commits that the chain's branch was merged into.
  std::vector<Share> search(const Chain& chain, const std::vector<std::string>& known) {
    std::vector<Share> shares;
    const std::size_t last = chain.size() - 1;
    for (std::size_t from = 0;
         from < last && is_worth_a_search(trial({chain[from], chain[last]}), shares);) {
      const auto [good, bad] = narrow({from, last}, [&](Bounds pair) {
        const Outcome outcome = trial({chain[pair.good], chain[pair.bad]});
        if (outcome.is_void()) return Finding::unknown;
        return is_worth_a_search(outcome, shares) ? Finding::bad : Finding::good;
      });
      const auto suspects = std::span{chain}.subspan(good + 1, bad - good);
      Share share{{suspects.rbegin(), suspects.rend()}, {chain[good], chain[bad]}};
      Outcome outcome = trial(share.step);
      from = bad;
      if (outcome.timed_out) {
        share.failure = outcome.failure;
        from = end_of_hang(chain, {good, bad});
        if (from <= last) outcome = trial(share.step = {chain[good], chain[from]});
      }
      const auto undone = std::find_if(shares.rbegin(), shares.rend(), [&](const Share& earlier) {
        return std::ranges::all_of(earlier.changes, std::bind_front(undoes, outcome.changes));
      });
      const bool is_kept = options_.keeps_undone && known.empty();
      if (undone != shares.rend() && !is_kept) shares.erase(undone.base() - 1);
      std::ranges::move(shares_of(std::move(share), outcome, known), std::back_inserter(shares));
    }
    return shares;
  }

  /// The first later commit that gives a result. Past the last if none does.
  std::size_t end_of_hang(const Chain& chain, Bounds hang) {
    const auto gives_a_result = [&](Bounds pair) {
      return trial({chain[hang.good], chain[pair.bad]}).failure.empty() ? Finding::bad
                                                                        : Finding::good;
    };
    // In growing strides, since the middle of all the rest may lie in another hang.
    for (Bounds rest{hang.bad, hang.bad}; rest.bad + 1 < chain.size();) {
      rest = {rest.bad,
              std::min(rest.bad + std::max<std::size_t>(rest.bad - hang.bad, 1), chain.size() - 1)};
      if (gives_a_result(rest) == Finding::bad) return narrow(rest, gives_a_result).bad;
    }
    return chain.size();
  }

  /// A step's own share, if it has one, or those of the commits that it merges.
  std::vector<Share> shares_of(Share share, const Outcome& outcome,
                               std::vector<std::string> known) {
    std::ranges::copy_if(outcome.changes, std::back_inserter(share.changes),
                         std::bind_front(&Bisector::is_share, this));
    if (!outcome.timed_out && worst_of(outcome.changes) != Verdict::fail)
      is_complete_ &= !outcome.is_void() && worst_of(outcome.changes) == Verdict::pass;
    if (share.changes.empty() && !outcome.timed_out) return {};

    std::vector<Share> shares;
    known.push_back(share.step.base);
    for (const Chain& branch : graph_.branches_of(share.suspects.front(), known)) {
      if (share.suspects.size() > 1) break;
      std::ranges::move(search(branch, known), std::back_inserter(shares));
    }
    // What the merge has dropped never landed.
    std::erase_if(shares, [&](const Share& inner) {
      const auto has_landed = [&](const Change& change) {
        const Change* merged = find_check(outcome.changes, change);
        return merged != nullptr && (is_share(*merged) || looks_guilty(*merged));
      };
      return share.failure.empty() && std::ranges::none_of(inner.changes, has_landed);
    });
    std::erase_if(share.changes, [&](const Change& one) { return !adds_of_its_own(one, shares); });
    if (!shares.empty() && share.changes.empty()) return shares;
    if (trial(share.step).is_void()) {
      is_complete_ = false;
    } else {
      shares.push_back(std::move(share));
    }
    return shares;
  }

  const CommitGraph& graph_;
  const CompareCommits& compare_;
  const BisectOptions& options_;
  std::map<Span, Outcome> trials_;
  bool is_complete_ = true;
};

Span first_step_with_fault(const CommitGraph& graph, const Chain& chain, const FaultOf& fault_of,
                           std::vector<std::string> known) {
  const auto [good, bad] = narrow({0, chain.size() - 1}, [&](Bounds pair) {
    return fault_of(chain[pair.bad]).empty() ? Finding::good : Finding::bad;
  });
  known.push_back(chain[good]);
  for (const Chain& branch : graph.branches_of(chain[bad], known)) {
    if (!fault_of(branch.back()).empty() && fault_of(branch.front()).empty())
      return first_step_with_fault(graph, branch, fault_of, known);
  }
  return {chain[good], chain[bad]};
}

}  // namespace

Bisection bisect(const CommitGraph& graph, const CompareCommits& compare,
                 const BisectOptions& options) {
  return Bisector{graph, compare, options}.run();
}

Share first_with_fault(const CommitGraph& graph, const FaultOf& fault_of) {
  const Span step = first_step_with_fault(graph, graph.trunk(), fault_of, {});
  return {{step.head}, step};
}

bool looks_guilty(const Change& change) {
  return change.verdict == Verdict::fail ||
         (change.verdict == Verdict::inconclusive && change.allowed &&
          change.worsening() > *change.allowed / 2);
}

}  // namespace perfd
