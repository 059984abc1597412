#include "perfd/driver/investigation.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "perfd/support/error.hpp"
#include "perfd/verdict/budget_rule.hpp"

namespace perfd {
namespace {

/// Its complaint, or nothing if it went well.
std::string failure_of(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    return error.what();
  }
}

/// Beside a failure, a check that looks harmless is not played to the end, as in the gate.
bool is_decided(const Comparison& comparison) {
  return comparison.verdict != Verdict::inconclusive &&
         std::ranges::none_of(comparison.changes, [](const Change& change) {
           return change.verdict == Verdict::inconclusive && looks_guilty(change);
         });
}

/// Whether a case has gone that was past its limit. That takes nothing from the watch: whatever
/// alert it had stays open, unless the case's arrival was the fault.
bool is_good_riddance(std::span<const Change> all, const Change& change) {
  return !change.head && std::ranges::any_of(all, [&](const Change& other) {
    return other.subject == change.subject && !other.head && other.base && other.budget &&
           !other.budget->is_relative() &&
           allowance_of(*other.budget, {}).is_broken_by(*other.base);
  });
}

/// Plays the whole suite on a share's own step. Returns whether that was decided.
bool confirm(Share share, const CommitGraph& graph, Examiner& examiner, Investigation& found) {
  std::optional<Trial> evidence;
  const auto compare = [&] {
    // By the rules of the branch that it was merged into, which its own may have loosened.
    evidence = examiner.compare(share.step, graph.landing_of(share.suspects.front()));
  };
  if (share.step != graph.span() && !failure_of(compare).empty()) return false;
  const Comparison& comparison = (evidence ? evidence : found.whole)->comparison;
  const bool is_sure = is_decided(comparison);
  // A merge answers only for what the commits that it brings do not explain.
  const auto is_explained = [&](const Change& change) {
    return std::ranges::count(share.changes, change.key(), &Change::key) == 0 &&
           !graph.branches_of(share.suspects.front(), {&share.step.base, 1}).empty() &&
           std::ranges::any_of(found.culprits, [&](const Culprit& one) {
             return std::ranges::count(one.share.changes, change.key(), &Change::key) > 0;
           });
  };
  std::vector<Change> failures = failures_among(comparison.changes);
  std::erase_if(failures, is_explained);
  std::erase_if(failures, std::bind_front(is_good_riddance, comparison.changes));
  share.changes = std::move(failures);
  if (!share.changes.empty()) found.culprits.push_back({std::move(share), std::move(evidence)});
  return is_sure;
}

Investigation find_regressions(const Inquiry& inquiry, const CommitGraph& graph,
                               Examiner& examiner) {
  Investigation found{.whole = examiner.compare(graph.span(), graph.span())};
  const Comparison& whole = found.whole->comparison;
  const bool is_rest_clear = std::ranges::all_of(whole.changes, [&](const Change& change) {
    return change.verdict == Verdict::pass || looks_guilty(change) ||
           !inquiry.asks_about(change.key());
  });
  std::vector<Change> checks;
  std::ranges::copy_if(whole.changes, std::back_inserter(checks), looks_guilty);
  if (checks.empty()) return {is_rest_clear ? Answer::clear : Answer::none, std::move(found.whole)};

  const auto compare = [&](const Span& step) { return examiner.compare_narrowly(step, checks); };
  auto [shares, is_complete] = bisect(graph, compare, {.whole = checks, .keeps_undone = true});
  for (Share& share : shares) is_complete &= confirm(std::move(share), graph, examiner, found);
  is_complete &= graph.trunk().size() == 2 ? is_decided(whole) : is_rest_clear;
  if (is_complete) found.answer = Answer::found;
  return found;
}

/// A step, and how much it added.
struct Weighed {
  Chain chain;
  double amount = 0;
};

/// Follows the heavier half, for as long as there is a commit to halve it at.
Weighed heaviest_step(Weighed span, const Change& check, Examiner& examiner) {
  Chain& chain = span.chain;
  while (chain.size() > 2) {
    const auto middle = chain.begin() + std::ssize(chain) / 2;
    double first_half = 0;
    if (!failure_of([&] {
           first_half = examiner.weigh({chain.front(), *middle}, check);
         }).empty()) {
      chain.erase(middle);
    } else if (first_half > span.amount / 2) {
      span = {{chain.begin(), middle + 1}, first_half};
    } else {
      span = {{middle, chain.end()}, span.amount - first_half};
    }
  }
  return span;
}

Investigation find_creep(const Inquiry& inquiry, const CommitGraph& graph, Examiner& examiner) {
  Investigation found{.whole = examiner.compare_for_creep(graph.span(), inquiry.checks)};
  std::vector<Change> changes = found.whole->comparison.changes;
  std::erase_if(changes, [&](const Change& change) {
    return !change.budget || std::ranges::count(inquiry.checks, change.key()) == 0;
  });
  // The candidates were chosen for the first check, so the others get a job of their own.
  const auto is_first = [&](const Change& one) { return one.key() == inquiry.checks.front(); };
  const auto others = std::ranges::stable_partition(changes, is_first);
  const Verdict verdict = worst_of({changes.begin(), others.begin()});
  if (verdict == Verdict::pass) found.answer = Answer::clear;
  if (verdict != Verdict::fail) return found;
  changes = failures_among(std::move(changes));

  const Change& check = changes.front();
  const std::vector<Span>& candidates = inquiry.candidates;
  const Chain& trunk = graph.trunk();
  const auto place_of = [&](const std::string& commit) { return std::ranges::find(trunk, commit); };
  Weighed heaviest{.amount = -HUGE_VAL};
  for (const Span& candidate : candidates) {
    Weighed span{{place_of(candidate.base), place_of(candidate.head) + 1}};
    if (candidates.size() > 1 || span.chain.size() > 2)
      span.amount = examiner.weigh(candidate, check);
    span = heaviest_step(std::move(span), check, examiner);
    if (span.amount > heaviest.amount) heaviest = std::move(span);
  }
  const Chain suspects{place_of(heaviest.chain.front()) + 1, place_of(heaviest.chain.back()) + 1};
  found.culprits.push_back({{{suspects.rbegin(), suspects.rend()}, graph.span(), changes}});
  found.answer = Answer::found;
  return found;
}

Investigation find_break(const CommitGraph& graph, Examiner& examiner) {
  // A failure gets a second try, as it may have been the machine's.
  const auto fault_of = [&](const std::string& commit) {
    const auto play = [&] { examiner.play(commit); };
    return failure_of(play).empty() ? "" : failure_of(play);
  };
  std::map<std::string, std::string> faults{{graph.span().head, fault_of(graph.span().head)}};
  if (faults.begin()->second.empty()) return {Answer::clear};
  Share share = first_with_fault(graph, [&](const std::string& commit) {
    return faults.contains(commit) ? faults[commit] : faults[commit] = fault_of(commit);
  });
  // Last of all, so that nobody is blamed for a machine that has broken down meanwhile.
  if (const std::string fault = fault_of(share.step.base); !fault.empty())
    throw Error{"a commit that has worked before fails too, so the machine may be at fault: {}",
                fault};
  share.failure = faults.at(share.step.head);
  Investigation found{Answer::found};
  found.culprits.push_back({std::move(share)});
  return found;
}

}  // namespace

Investigation investigate(const Inquiry& inquiry, const CommitGraph& graph, Examiner& examiner) {
  if (graph.trunk().empty()) throw Error{"the job's head does not descend from its base"};
  if (inquiry.kind == AlertKind::creep) return find_creep(inquiry, graph, examiner);
  if (inquiry.kind == AlertKind::broken) return find_break(graph, examiner);
  return find_regressions(inquiry, graph, examiner);
}

}  // namespace perfd
