#pragma once

#include <deque>
#include <random>
#include <set>

#include "perfd/driver/game.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd {

/// What to play, and for how long.
struct Plan {
  /// Whose budgets judge. In a comparison it is the base's, so that a head cannot loosen them.
  Config config;
  Suite suite;
  StoppingRule rule;
};

/// Plays rounds of one build or two, each round in new processes. Two builds stay alive together
/// and take turns at the same few frames, in random order, so that whatever slows the machine hits
/// both.
class Lockstep final : public RoundSource {
 public:
  /// The base first. All the arguments must outlive it.
  Lockstep(const std::vector<const Build*>& builds, const Plan& plan, const Testbed& testbed);

  const Run& base() const override { return sides_.front().run; }
  const Run& head() const override { return sides_.back().run; }
  bool out_of_time() const override { return Clock::now() >= deadline_; }
  void play(const CaseFilter& wanted, Pace pace, std::size_t rounds_left) override;
  Run take_run(std::size_t side) { return std::move(sides_.at(side).run); }

 private:
  struct Side {
    const Build& build;
    Run run;
    std::optional<Game> game;
    /// What this side is to play in the current round.
    std::set<Case> cases;
  };
  struct Stage {
    std::string name;
    Pace pace;
    /// How often the same cases are sure to be played again.
    std::size_t repeats_left;
  };

  void assign_cases();
  void play_together(std::span<Side*> sides, const CaseFilter& wanted, const Stage& stage);
  /// In place of its last game, if that is still running.
  void launch(Side& side, Pace pace);
  bool needs_fresh_process(Side& side, const Case& subject) const;
  void play_case(std::span<Side*> players, const Case& subject, Pace pace);

  const Plan& plan_;
  const Testbed& testbed_;
  Clock::time_point deadline_;
  std::mt19937_64 random_{std::random_device{}()};
  std::deque<Side> sides_;
  std::set<Case> for_other_shards_;
  std::map<Pace, std::size_t> rounds_played_;
  /// By each case, when it was last played.
  std::map<Pace, std::map<Case, Seconds>> time_taken_;
};

}  // namespace perfd
