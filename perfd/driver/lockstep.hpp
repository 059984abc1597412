#pragma once

#include <deque>
#include <random>
#include <set>

#include "perfd/driver/one_core.hpp"
#include "perfd/driver/progress.hpp"

namespace perfd {

/// Plays rounds of one build or two, and keeps them as runs.
class Lockstep final : public RoundSource {
 public:
  /// The base first. All the arguments must outlive it.
  Lockstep(const std::vector<const Build*>& builds, const Plan& plan, const Testbed& testbed);

  const Run& base() const override { return players_.front().run; }
  const Run& head() const override { return players_.back().run; }
  const std::vector<Case>& cases() const override { return cases_; }
  std::vector<Pace> paces_for(const Case& subject) const override;
  std::size_t rounds_at_once(std::span<const Case> cases, Pace pace) override;
  void play(std::span<const Case> cases, Pace pace) override;
  bool out_of_time() const override { return Clock::now() >= deadline_; }
  void foresee(const Outlook& outlook) override { progress_.foresee(outlook); }

  Run& run_of(std::size_t side) { return players_.at(side).run; }
  Run take_run(std::size_t side) { return std::move(run_of(side)); }

 private:
  void list_cases();
  Match match_for(Pace pace) const;
  /// By those of `players` that have its scene, if any has.
  Play play_of(const Case& subject, std::span<const Player* const> players) const;
  std::vector<const Player*> everyone() const;
  /// The builds take it in turns to go first, from a random start.
  bool next_is_reversed(const Case& subject, Pace pace);
  std::vector<OneCore::Job> jobs_for(std::span<const Case> cases) const;

  void play_once(std::span<const Case> cases, Pace pace);
  void play_on_all_cores(std::span<const Player* const> players, std::span<const Case> cases,
                         Pace pace);
  void play_on_one_core(std::span<const Case> cases);
  void keep(const Play& play, std::vector<Played> played, Pace pace);
  void replace_stalled_first_round(const Case& subject, Pace pace);
  void give_up_one_core(const Case& subject, const std::string& trouble);
  void note(const Doubt& doubt) { add_doubt(players_.back().run.doubts, doubt); }

  const Plan& plan_;
  const Testbed& testbed_;
  Clock::time_point deadline_;
  std::mt19937_64 random_{std::random_device{}()};
  std::deque<Player> players_;
  /// How they are first to play, and then how else.
  std::vector<Pace> paces_;
  std::vector<Case> cases_;
  std::map<const Player*, std::set<Case>> offered_;
  /// The games that listed their scenes, which go on to play the first case.
  std::optional<Match> listing_;
  std::optional<OneCore> one_core_;
  SpareCores spare_cores_{testbed_.launcher};
  std::map<Case, Footprint> footprints_;
  std::set<Case> kept_off_one_core_;
  std::set<std::pair<Case, Pace>> replaced_;
  std::map<std::pair<Case, Pace>, bool> reversed_;
  ProgressReporter progress_;
};

}  // namespace perfd
