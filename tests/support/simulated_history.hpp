// A repository whose commits have known effects on a game, and an examiner that plays them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "perfd/driver/investigation.hpp"

namespace perfd {

/// What one commit does to the game.
struct Edit {
  enum class Kind { nothing, scale, add_scene, remove_scene, crash, hang, revert };

  Kind kind = Kind::nothing;
  std::string scene;
  /// A factor, or a new scene's time.
  double amount = 1;
  /// The edit to revert.
  std::size_t target = 0;

  static Edit scale(std::string scene, double factor) {
    return {Kind::scale, std::move(scene), factor};
  }
};

/// Its game starts with the scenes `a` and `b`, at 10 ms. A commit's hash is its number.
class SimulatedHistory {
 public:
  struct Game {
    std::map<std::string, double> frame_ms{{"a", 10}, {"b", 10}};
    bool crashes = false, hangs = false;

    bool works() const { return !crashes && !hangs; }
  };

  SimulatedHistory() { add({}, edit({})); }

  /// Returns its number. Committing that again makes a copy, as a rebase does.
  std::size_t edit(Edit edit);
  std::string add(const std::vector<std::string>& parents, std::size_t edit);
  /// Each of these two adds to the main branch.
  std::string commit(const Edit& change = {});
  std::string merge(const std::string& other);
  Edit revert_of(const std::string& hash) const {
    return {Edit::Kind::revert, "", 1, edit_of(hash)};
  }

  std::size_t edit_of(const std::string& hash) const { return at(hash).edit; }
  const Edit& edit_at(const std::string& hash) const { return edits_[edit_of(hash)]; }
  const Game& game_at(const std::string& hash) const { return at(hash).game; }
  const std::set<std::string>& ancestry_of(const std::string& hash) const {
    return at(hash).ancestry;
  }
  CommitGraph graph_of(const Span& span) const;

  /// The main branch's first parents, oldest first.
  Chain main{"0"};

 private:
  struct Node {
    std::vector<std::string> parents;
    std::size_t edit = 0;
    /// With itself.
    std::set<std::string> ancestry;
    Game game;
  };
  const Node& at(const std::string& hash) const { return commits_.at(std::stoul(hash)); }

  std::vector<Edit> edits_;
  std::vector<Node> commits_;
};

/// Judges by the true times, with a budget of 3% and a limit of 1,000 ms on the median frame.
class SimulatedExaminer final : public Examiner {
 public:
  explicit SimulatedExaminer(const SimulatedHistory& history) : history_{history} {}

  static const SharedConfig& config();
  static Case case_of(const std::string& scene) { return {scene, {320, 180}}; }

  Trial compare(const Span& step, const Span& rules) override;
  Trial compare_for_creep(const Span& span, std::span<const CheckKey> checks) override;
  std::vector<Change> compare_narrowly(const Span& step, std::span<const Change> checks) override;
  double weigh(const Span& step, const Change& check) override;
  void play(const std::string& commit) override;

  std::size_t comparisons = 0;
  /// Called before each commit plays. It may throw.
  std::function<void()> interfere = [] {};
  /// No check can be decided.
  bool is_too_noisy = false;

 private:
  Trial judge_by(const Span& step, std::span<const Budget> budgets);

  const SimulatedHistory& history_;
};

}  // namespace perfd
