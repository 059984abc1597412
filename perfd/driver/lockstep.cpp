#include "perfd/driver/lockstep.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <set>

#include <sched.h>

#include "perfd/driver/game.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/driver/time_estimator.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

/// Shorter turns cancel more noise, but cool the caches more. And each costs about half a
/// millisecond, so a very fast game plays more frames in one.
std::size_t frames_per_turn(double frame_ms) {
  constexpr double fewest_frames = 4;
  constexpr double most_frames = 16;
  constexpr double shortest_turn_ms = 8;
  return static_cast<std::size_t>(
      std::clamp(std::ceil(shortest_turn_ms / frame_ms), fewest_frames, most_frames));
}

struct Side {
  const Build& build;
  Run run;
  std::optional<Game> game;
  /// What this side is to play in the current round.
  std::set<Case> cases;
};

class LiveRounds final : public RoundSource {
 public:
  LiveRounds(const Build& base, const Build& head, const Config& judge, const Suite& suite,
             const LockstepOptions& options, const Monitor& monitor)
      : judge_{judge},
        suite_{suite},
        monitor_{monitor},
        deadline_{deadline_in(options.time_limit)},
        base_{base, begin_run(base, suite)},
        head_{head, begin_run(head, suite)} {
    base_.run.pairing = head_.run.pairing = fmt::format("{:016x}", random_());
    if (suite.shard.is_part()) assign_cases();
  }

  const Run& base() const override { return base_.run; }
  const Run& head() const override { return head_.run; }
  bool out_of_time() const override { return Clock::now() >= deadline_; }

  void play(const CaseFilter& wanted, Pace pace, std::size_t rounds_left) override {
    const std::size_t number = ++rounds_played_[pace];
    const std::string stage =
        fmt::format("{} {} of at least {}", pace == Pace::alone ? "solo round" : "round", number,
                    number + rounds_left);
    std::array sides{&base_, &head_};
    std::ranges::shuffle(sides, random_);
    if (pace == Pace::lockstep) return play_together(sides, wanted, pace, stage, rounds_left);
    play_together({&sides[0], 1}, wanted, pace, stage, 2 * rounds_left + 1);
    play_together({&sides[1], 1}, wanted, pace, stage, 2 * rounds_left);
  }

  RunPair take_runs() { return {std::move(base_.run), std::move(head_.run)}; }

 private:
  /// Neither side may play until both have listed their scenes.
  void assign_cases() {
    std::set<Case> either;
    for (const Side* side : {&base_, &head_}) {
      Game game{side->build, suite_.settings, Game::Idle::running, monitor_.stop};
      std::ranges::move(suite_.cases(game.info().scenes), std::inserter(either, either.end()));
      game.quit();
    }
    const std::vector<Case> cases{either.begin(), either.end()};
    base_.run.shard.checks = head_.run.shard.checks = count_checks(judge_.budgets, cases);
    for (const auto& [subject, number] : assign_shards(cases, suite_.shard.of)) {
      if (number != suite_.shard.number) for_other_shards_.insert(subject);
    }
  }

  void play_together(std::span<Side*> sides, const CaseFilter& wanted, Pace pace,
                     const std::string& stage, std::size_t repeats_left) {
    std::set<Case> either;
    for (Side* side : sides) {
      start(*side, wanted, pace);
      either.insert(side->cases.begin(), side->cases.end());
    }

    const std::vector<Case> cases{either.begin(), either.end()};
    TimeEstimator& estimator = estimators_[pace];
    for (std::size_t index = 0; index < cases.size(); ++index) {
      monitor_.report(
          {stage, to_string(cases[index]), estimator.time_left(cases, index, repeats_left)});
      const Clock::time_point started = Clock::now();
      std::vector<Side*> players{sides.begin(), sides.end()};
      std::erase_if(players, [&](const Side* side) { return !side->cases.contains(cases[index]); });
      play_case(players, cases[index], pace);
      estimator.record(cases[index], Clock::now() - started);
    }

    for (Side* side : sides) {
      side->game->quit();
      side->game.reset();
    }
  }

  void start(Side& side, const CaseFilter& wanted, Pace pace) {
    // The judge decides, or a head could keep its background threads running to slow the base.
    const bool suspends = pace == Pace::lockstep && judge_.suspend;
    side.game.emplace(side.build, suite_.settings,
                      suspends ? Game::Idle::suspended : Game::Idle::running, monitor_.stop);
    if (side.run.game.scenes.empty()) {
      side.run.game = side.game->info();
      if (!base_.run.game.scenes.empty() && !head_.run.game.scenes.empty()) check_the_plan();
    }
    side.cases.clear();
    std::ranges::copy_if(suite_.cases(side.run.game.scenes),
                         std::inserter(side.cases, side.cases.end()), [&](const Case& subject) {
                           return wanted(subject) && !for_other_shards_.contains(subject);
                         });
  }

  /// A scene that only one side has is a change to report; one that neither has is a typo.
  void check_the_plan() const {
    const std::vector<SceneInfo> scenes =
        scenes_of_either(base_.run.game.scenes, head_.run.game.scenes);
    suite_.require_scenes(scenes);
    judge_.require_budgets_match(scenes);
  }

  void play_case(std::span<Side*> players, const Case& subject, Pace pace) {
    const auto each_in_random_order = [&](auto action) {
      std::ranges::shuffle(players, random_);
      for (Side* player : players) action(*player);
    };
    const auto frames = static_cast<std::size_t>(suite_.settings.frames);
    double frame_ms = HUGE_VAL;
    each_in_random_order([&](Side& side) {
      frame_ms = std::min(frame_ms, side.game->start_case(subject).value_or(HUGE_VAL));
    });
    const std::size_t turn = players.size() > 1 ? frames_per_turn(frame_ms) : frames;
    for (std::size_t played = 0; played < frames; played += turn) {
      // Our own core, because handing over to it wakes no other.
      const int cpu = sched_getcpu();
      each_in_random_order(
          [&](Side& side) { side.game->take_turn(std::min(turn, frames - played), cpu); });
    }
    each_in_random_order(
        [&](Side& side) { collect_round(*side.game, side.run, suite_, subject, pace); });
  }

  const Config& judge_;
  const Suite& suite_;
  const Monitor& monitor_;
  Clock::time_point deadline_;
  std::mt19937_64 random_{std::random_device{}()};
  Side base_;
  Side head_;
  std::set<Case> for_other_shards_;
  std::map<Pace, std::size_t> rounds_played_;
  std::map<Pace, TimeEstimator> estimators_;
};

}  // namespace

RunPair measure_in_lockstep(const Build& base, const Build& head, const Config& judge,
                            const Suite& suite, const LockstepOptions& options,
                            const Monitor& monitor) {
  LiveRounds rounds{base, head, judge, suite, options, monitor};
  play_until_decided(rounds, judge.budgets, options.rule);
  return rounds.take_runs();
}

SelfComparison measure_against_itself(const Build& build, const Suite& suite, StoppingRule rule,
                                      const Monitor& monitor) {
  Config without_budgets = build.config;
  without_budgets.budgets.clear();
  const Clock::time_point started = Clock::now();
  RunPair runs =
      measure_in_lockstep(build, build, without_budgets, suite, {rule, Seconds{1e6}}, monitor);
  return {std::move(runs), Seconds{Clock::now() - started} / rule.min_rounds};
}

}  // namespace perfd
