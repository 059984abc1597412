#include "perfd/driver/lockstep.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/formats/frames.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/support/collect.hpp"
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

/// For `round` from its case number `next` on, and `rounds_left` more rounds like it.
std::optional<Seconds> estimate_time_left(const std::map<Case, Seconds>& taken,
                                          std::span<const Case> round, std::size_t next,
                                          std::size_t rounds_left) {
  if (taken.empty()) return std::nullopt;
  Seconds total{0};
  // A case not yet played is guessed to be like the one before it, its nearest rung.
  Seconds each = taken.begin()->second;
  for (std::size_t index = 0; index < round.size(); ++index) {
    if (const auto known = taken.find(round[index]); known != taken.end()) each = known->second;
    total += each * (rounds_left + (index >= next ? 1 : 0));
  }
  return total;
}

}  // namespace

Lockstep::Lockstep(const std::vector<const Build*>& builds, const Plan& plan,
                   const Testbed& testbed)
    : plan_{plan}, testbed_{testbed}, deadline_{deadline_in(plan.rule.time_limit)} {
  const std::string pairing = builds.size() > 1 ? fmt::format("{:016x}", random_()) : "";
  for (const Build* build : builds) {
    sides_.push_back({*build,
                      {.project = build->config.name,
                       .suite = plan.suite.name,
                       .measured_at = utc_now(),
                       .commit = build->commit,
                       .dirty = build->dirty,
                       .pairing = pairing,
                       .machine = testbed.launcher.machine(),
                       .settings = plan.suite.settings,
                       .channels = build->config.channels,
                       .shard = plan.suite.shard}});
  }
  if (plan.suite.shard.is_part()) assign_cases();
}

void Lockstep::play(const CaseFilter& wanted, Pace pace, std::size_t rounds_left) {
  const std::size_t number = ++rounds_played_[pace];
  const bool compares = sides_.size() > 1;
  const std::string name =
      fmt::format("{}round {} of {}{}", compares && pace == Pace::alone ? "solo " : "", number,
                  compares ? "at least " : "", number + rounds_left);
  std::vector<Side*> sides = collect(sides_, [](Side& side) { return &side; });
  std::ranges::shuffle(sides, random_);
  if (pace == Pace::lockstep) return play_together(sides, wanted, {name, pace, rounds_left});
  std::size_t repeats_left = sides.size() * (rounds_left + 1);
  for (Side*& side : sides) play_together({&side, 1}, wanted, {name, pace, --repeats_left});
}

/// Neither side may play until both have listed their scenes.
void Lockstep::assign_cases() {
  const Suite& suite = plan_.suite;
  std::set<Case> either;
  for (const Side& side : sides_) {
    Game game{side.build, suite.settings, testbed_};
    std::ranges::move(suite.cases(game.info().scenes), std::inserter(either, either.end()));
    game.quit();
  }
  const std::vector<Case> cases{either.begin(), either.end()};
  for (Side& side : sides_) side.run.shard.checks = count_checks(plan_.config.budgets, cases);
  for (const auto& [subject, number] : assign_shards(cases, suite.shard.of)) {
    if (number != suite.shard.number) for_other_shards_.insert(subject);
  }
}

void Lockstep::play_together(std::span<Side*> sides, const CaseFilter& wanted, const Stage& stage) {
  std::set<Case> either;
  for (Side* side : sides) {
    launch(*side, stage.pace);
    side->cases.clear();
    for (const Case& subject : plan_.suite.cases(side->run.game.scenes)) {
      if (wanted(subject) && !for_other_shards_.contains(subject)) side->cases.insert(subject);
    }
    either.insert(side->cases.begin(), side->cases.end());
  }

  const std::vector<Case> cases{either.begin(), either.end()};
  std::map<Case, Seconds>& taken = time_taken_[stage.pace];
  for (std::size_t index = 0; index < cases.size(); ++index) {
    testbed_.monitor.report({stage.name, to_string(cases[index]),
                             estimate_time_left(taken, cases, index, stage.repeats_left)});
    const Clock::time_point started = Clock::now();
    std::vector<Side*> players{sides.begin(), sides.end()};
    std::erase_if(players, [&](const Side* side) { return !side->cases.contains(cases[index]); });
    play_case(players, cases[index], stage.pace);
    taken[cases[index]] = Clock::now() - started;
  }

  for (Side* side : sides) {
    side->game->quit();
    side->game.reset();
  }
}

void Lockstep::launch(Side& side, Pace pace) {
  if (side.game) side.game->quit();
  // The plan decides, or a head could keep its background threads running to slow the base.
  const bool suspends = pace == Pace::lockstep && plan_.config.suspend;
  side.game.emplace(side.build, plan_.suite.settings, testbed_,
                    suspends ? Game::Idle::suspended : Game::Idle::running);
  if (!side.run.game.scenes.empty()) return;
  side.run.game = side.game->info();
  if (base().game.scenes.empty() || head().game.scenes.empty()) return;
  // A scene that only one side has is a change to report; one that neither has is a typo.
  const std::vector<SceneInfo> scenes = scenes_of_either(base().game.scenes, head().game.scenes);
  plan_.suite.require_scenes(scenes);
  plan_.config.require_budgets_match(scenes);
}

bool Lockstep::needs_fresh_process(Side& side, const Case& subject) const {
  const auto asks = [&](const Budget& budget) {
    return budget.metric.needs_fresh_process() && budget.covers(subject);
  };
  if (std::ranges::any_of(plan_.config.budgets, asks)) return !side.game->is_fresh();
  // A run of one build shows the memory of every case, for which its first round will do.
  return sides_.size() == 1 && !side.run.cases.contains(subject) && side.game->has_leftovers();
}

void Lockstep::play_case(std::span<Side*> players, const Case& subject, Pace pace) {
  const auto each_in_random_order = [&](auto action) {
    std::ranges::shuffle(players, random_);
    for (Side* player : players) action(*player);
  };
  bool has_leftovers = false;
  each_in_random_order([&](Side& side) {
    if (needs_fresh_process(side, subject)) launch(side, pace);
    has_leftovers |= side.game->has_leftovers();
  });
  double frame_ms = HUGE_VAL;
  each_in_random_order([&](Side& side) {
    frame_ms = std::min(frame_ms, side.game->start_case(subject).value_or(HUGE_VAL));
  });

  const auto frames = static_cast<std::size_t>(plan_.suite.settings.frames);
  const std::size_t turn = players.size() > 1 ? frames_per_turn(frame_ms) : frames;
  for (std::size_t played = 0; played < frames; played += turn) {
    // Our own core, because handing over to it wakes no other.
    const int cpu = testbed_.launcher.current_cpu();
    each_in_random_order(
        [&](Side& side) { side.game->take_turn(std::min(turn, frames - played), cpu); });
  }

  each_in_random_order([&](Side& side) {
    const bool is_first = !side.run.cases.contains(subject);
    CaseRecord& record = side.run.cases[subject];
    Round round =
        side.game->finish_case(is_first && plan_.suite.pictures ? &record.picture : nullptr);
    if (has_leftovers) round.peak_rss_kb.reset();
    if (!is_first) require_same_channels(record.any_round(), round);
    record.at(pace).push_back(std::move(round));
  });
}

}  // namespace perfd
