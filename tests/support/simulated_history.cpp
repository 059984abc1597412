#include "tests/support/simulated_history.hpp"

#include <algorithm>

#include "perfd/driver/game.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/verdict/budget_rule.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

void apply(const Edit& edit, SimulatedHistory::Game& game) {
  if (edit.kind == Edit::Kind::scale && game.frame_ms.contains(edit.scene))
    game.frame_ms[edit.scene] *= edit.amount;
  if (edit.kind == Edit::Kind::add_scene) game.frame_ms[edit.scene] = edit.amount;
  if (edit.kind == Edit::Kind::remove_scene) game.frame_ms.erase(edit.scene);
  game.crashes |= edit.kind == Edit::Kind::crash;
  game.hangs |= edit.kind == Edit::Kind::hang;
}

std::optional<double> time_of(const SimulatedHistory::Game& game, const std::string& scene) {
  return game.frame_ms.contains(scene) ? std::optional{game.frame_ms.at(scene)} : std::nullopt;
}

void judge_exactly(Change& change) {
  if (change.base && change.head) {
    change.delta = *change.head - *change.base;
    change.delta_bounds = {change.delta, change.delta};
    change.moved = std::abs(change.delta) > 1e-9;
  }
  const Allowance allowance = allowance_of(*change.budget, change.base);
  if (allowance.from && change.head) change.allowed = allowance.change();
  if (!change.head || allowance.is_broken_by(*change.head)) change.verdict = Verdict::fail;
}

}  // namespace

std::size_t SimulatedHistory::edit(Edit edit) {
  edits_.push_back(std::move(edit));
  return edits_.size() - 1;
}

std::string SimulatedHistory::add(const std::vector<std::string>& parents, std::size_t edit) {
  std::string hash = std::to_string(commits_.size());
  Node node{parents, edit, {hash}};
  for (const std::string& parent : parents)
    node.ancestry.insert(ancestry_of(parent).begin(), ancestry_of(parent).end());
  std::set<std::size_t> edits{edit};
  for (const std::string& ancestor : node.ancestry) {
    if (ancestor != hash) edits.insert(edit_of(ancestor));
  }
  for (const std::size_t number : collect(edits)) {
    if (edits_[number].kind == Edit::Kind::revert) edits.erase(edits_[number].target);
  }
  for (const std::size_t number : edits) apply(edits_[number], node.game);
  commits_.push_back(std::move(node));
  return hash;
}

std::string SimulatedHistory::commit(const Edit& change) {
  return main.emplace_back(add({main.back()}, edit(change)));
}

std::string SimulatedHistory::merge(const std::string& other) {
  return main.emplace_back(add({main.back(), other}, edit({})));
}

CommitGraph SimulatedHistory::graph_of(const Span& span) const {
  CommitGraph::Parents parents;
  for (const std::string& commit : ancestry_of(span.head)) {
    if (!ancestry_of(span.base).contains(commit)) parents[commit] = at(commit).parents;
  }
  return {span, std::move(parents)};
}

const SharedConfig& SimulatedExaminer::config() {
  static const SharedConfig config = std::make_shared<const Config>(
      Config{.budgets = budgets("metric = 'frame_ms.median'\nmax_increase = '3%'\nmax = 1000")});
  return config;
}

Trial SimulatedExaminer::judge_by(const Span& step, std::span<const Budget> budgets) {
  ++comparisons;
  play(step.base);
  play(step.head);
  const SimulatedHistory::Game &base = history_.game_at(step.base),
                               &head = history_.game_at(step.head);
  std::map<std::string, double> either = base.frame_ms;
  either.insert(head.frame_ms.begin(), head.frame_ms.end());
  Trial trial;
  for (const Budget& budget : budgets) {
    for (const auto& [scene, unused] : either) {
      Change change{.subject = case_of(scene),
                    .metric = budget.metric,
                    .budget = budget,
                    .base = time_of(base, scene),
                    .head = time_of(head, scene)};
      if (!change.base && budget.is_relative()) continue;
      judge_exactly(change);
      if (is_too_noisy) change = {change.subject, change.metric, {}, budget, Verdict::inconclusive};
      trial.comparison.changes.push_back(std::move(change));
    }
  }
  std::ranges::stable_sort(trial.comparison.changes, std::greater{}, &Change::verdict);
  trial.comparison.verdict = worst_of(trial.comparison.changes);
  return trial;
}

Trial SimulatedExaminer::compare(const Span& step, const Span& /*rules*/) {
  return judge_by(step, config()->budgets);
}

Trial SimulatedExaminer::compare_for_creep(const Span& span, std::span<const CheckKey> /*checks*/) {
  return judge_by(span, collect(config()->budgets, &Budget::for_creep));
}

std::vector<Change> SimulatedExaminer::compare_narrowly(const Span& step,
                                                        std::span<const Change> checks) {
  std::vector<Change> changes = compare(step, step).comparison.changes;
  std::erase_if(changes, [&](const Change& change) {
    return std::ranges::none_of(checks, [&](const Change& check) {
      return check.key() == change.key() && check.budget->kind == change.budget->kind;
    });
  });
  return changes;
}

double SimulatedExaminer::weigh(const Span& step, const Change& check) {
  const std::vector<Change> changes = compare_narrowly(step, {&check, 1});
  return changes.empty() ? 0 : changes.front().delta;
}

void SimulatedExaminer::play(const std::string& commit) {
  interfere();
  if (history_.game_at(commit).crashes) throw Error{"{} crashed", commit};
  if (history_.game_at(commit).hangs) throw TimedOut{"{} timed out", commit};
}

}  // namespace perfd
