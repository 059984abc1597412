#include "perfd/driver/lockstep.hpp"

#include <algorithm>
#include <ranges>

#include "perfd/driver/first_launch.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/judge.hpp"

namespace perfd {
namespace {

std::vector<Pace> paces_of(const Plan& plan, std::size_t builds, const Machine& machine) {
  if (builds == 1 || plan.rule.whole_rounds) return {Pace::alone};
  if (plan.suite.cores == Cores::one) return {Pace::one_core};
  // A game that may not be suspended is out of our hands, and perhaps on another machine.
  if (plan.suite.cores == Cores::all || !plan.config.suspend || machine.cores == 1)
    return {Pace::lockstep};
  const bool needs_precision = !plan.rule.stop_at_failure ||
                               std::ranges::any_of(plan.config.budgets, [](const Budget& budget) {
                                 return budget.is_relative() && budget.metric.is_timed();
                               });
  if (!needs_precision) return {Pace::lockstep};
  // All cores first, which shows what to expect of one, and takes the picture as players see it.
  return {Pace::lockstep, Pace::one_core};
}

/// A game may have a channel for each of its workers, and fewer workers on one core.
bool has_the_usual_channels(const Play& play, std::span<const Played> played) {
  return std::ranges::equal(play.players, played, [&](const Player* player, const Played& now) {
    return std::ranges::equal(
        std::views::keys(player->run.cases.at(play.subject).any_round().channels),
        std::views::keys(now.round.channels));
  });
}

}  // namespace

Lockstep::Lockstep(const std::vector<const Build*>& builds, const Plan& plan,
                   const Testbed& testbed)
    : plan_{plan},
      testbed_{testbed},
      deadline_{deadline_in(plan.rule.time_limit)},
      progress_{testbed.monitor, builds.size() > 1, deadline_} {
  const std::string pairing = builds.size() > 1 ? fmt::format("{:016x}", random_()) : "";
  const Machine machine = testbed.launcher.machine();
  for (const Build* build : builds) {
    players_.push_back({*build,
                        {.project = build->config.name,
                         .suite = plan.suite.name,
                         .measured_at = utc_now(),
                         .commit = build->commit,
                         .dirty = build->dirty,
                         .wrapped = build->config.wrap,
                         .pairing = pairing,
                         .machine = machine,
                         .settings = plan.suite.settings,
                         .channels = build->config.channels,
                         .shard = plan.suite.shard,
                         .harness_from = build->harness_from}});
  }
  paces_ = paces_of(plan, builds.size(), machine);
  if (paces_.back() == Pace::one_core) one_core_.emplace(plan, testbed);
  list_cases();
}

void Lockstep::list_cases() {
  const Suite& suite = plan_.suite;
  const bool goes_on = paces_.front() == Pace::lockstep || players_.size() == 1;
  Match match = match_for(paces_.front());
  std::set<Case> either;
  for (Player& player : players_) {
    testbed_.monitor.report({"starting the game", player.build.name});
    player.run.game = match.game_of(player).info();
    if (!goes_on) match.quit();
    for (const Case& subject : suite.cases(player.run.game.scenes)) {
      offered_[&player].insert(subject);
      either.insert(subject);
    }
  }
  if (goes_on) listing_.emplace(std::move(match));
  // A scene that only one side has is a change to report; one that neither has is a typo.
  const std::vector<SceneInfo> scenes = scenes_of_either(base().game.scenes, head().game.scenes);
  if (!plan_.scenes_may_be_absent) {
    suite.require_scenes(scenes);
    plan_.config.require_budgets_match(scenes);
  }

  cases_ = {either.begin(), either.end()};
  if (!suite.shard.is_part()) return;
  for (Player& player : players_)
    player.run.shard.checks = count_checks(plan_.config.budgets, cases_);
  const std::map<Case, int> shards = assign_shards(cases_, suite.shard.of);
  std::erase_if(cases_, [&](const Case& one) { return shards.at(one) != suite.shard.number; });
}

Match Lockstep::match_for(Pace pace) const {
  // The plan decides, or a head could keep its background threads running to slow the base.
  return {plan_, testbed_, {Rivals::if_suspending(pace == Pace::lockstep && plan_.config.suspend)}};
}

std::vector<Pace> Lockstep::paces_for(const Case& subject) const {
  const bool takes_turns = play_of(subject, everyone()).players.size() > 1;
  if (takes_turns && !kept_off_one_core_.contains(subject)) return paces_;
  return {paces_.front()};
}

std::vector<const Player*> Lockstep::everyone() const {
  return collect(players_, [](const Player& player) { return &player; });
}

Play Lockstep::play_of(const Case& subject, std::span<const Player* const> players) const {
  Play play{subject};
  for (const Player* player : players) {
    if (!offered_.contains(player) || !offered_.at(player).contains(subject)) continue;
    play.players.push_back(player);
    play.wants_picture = plan_.suite.pictures && !player->run.cases.contains(subject);
  }
  return play;
}

bool Lockstep::next_is_reversed(const Case& subject, Pace pace) {
  bool& was_reversed = reversed_.try_emplace({subject, pace}, random_() % 2 == 0).first->second;
  return was_reversed = !was_reversed;
}

std::vector<OneCore::Job> Lockstep::jobs_for(std::span<const Case> cases) const {
  return collect(cases, [&](const Case& subject) {
    OneCore::Job job{play_of(subject, everyone())};
    if (paces_.size() > 1) job.footprint = footprints_.at(subject);
    return job;
  });
}

std::size_t Lockstep::rounds_at_once(std::span<const Case> cases, Pace pace) {
  return pace == Pace::one_core ? one_core_->lanes_for(jobs_for(cases)) : 1;
}

void Lockstep::play(std::span<const Case> cases, Pace pace) {
  play_once(cases, pace);
  for (const Case& subject : cases) {
    for (const Pace each : all_paces) replace_stalled_first_round(subject, each);
    progress_.estimate(base(), head(), subject);
  }
}

void Lockstep::play_once(std::span<const Case> cases, Pace pace) {
  if (pace == Pace::one_core) return play_on_one_core(cases);
  std::vector<const Player*> players = everyone();
  if (pace == Pace::lockstep) return play_on_all_cores(players, cases, pace);
  std::ranges::shuffle(players, random_);
  for (const Player*& player : players) play_on_all_cores({&player, 1}, cases, pace);
}

void Lockstep::play_on_all_cores(std::span<const Player* const> players,
                                 std::span<const Case> cases, Pace pace) {
  Match match = listing_ ? std::move(*listing_) : match_for(pace);
  listing_.reset();
  for (const Case& subject : cases) {
    Play play = play_of(subject, players);
    if (play.players.empty()) continue;
    play.is_reversed = next_is_reversed(subject, pace);
    if (base().machine.cores > 1) play.spare_cores = &spare_cores_;
    progress_.starting(subject, pace, rounds_of(play.players.front()->run, subject, pace) + 1);
    const Clock::time_point started = Clock::now();
    std::vector<Played> played = match.play(play);
    const Seconds time = Clock::now() - started;
    footprints_.try_emplace(subject, Footprint::of(played, time));
    progress_.finished(subject, pace, time, players.size() / static_cast<double>(players_.size()));
    keep(play, std::move(played), pace);
  }
  match.quit();
}

void Lockstep::play_on_one_core(std::span<const Case> cases) {
  std::vector<OneCore::Job> jobs = jobs_for(cases);
  for (OneCore::Job& job : jobs)
    job.play.is_reversed = next_is_reversed(job.play.subject, Pace::one_core);
  const std::size_t lanes = one_core_->lanes_for(jobs);
  // The longest first, so that the cores finish together.
  if (lanes > 1) {
    std::ranges::stable_sort(jobs, std::greater{},
                             [](const OneCore::Job& job) { return job.footprint->time; });
  }
  progress_.expect_lanes(lanes);
  std::vector<OneCore::Result> results = one_core_->play(jobs, [&](const Case& subject) {
    progress_.starting(subject, Pace::one_core, rounds_played(subject, Pace::one_core) + 1);
  });
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const Play& play = jobs[index].play;
    auto& [played, trouble, clash, time] = results[index];
    if (played.empty()) {
      give_up_one_core(play.subject, trouble);
    } else if (paces_.size() > 1 && !has_the_usual_channels(play, played)) {
      give_up_one_core(play.subject, "it reports other channels there");
    } else if (!clash.empty()) {
      note({"copies_clash",
            fmt::format("the game failed beside other copies of itself, and not without them, "
                        "so the rounds went on one at a time; give each copy its own files "
                        "and ports ({})",
                        clash)});
    }
    if (kept_off_one_core_.contains(play.subject)) continue;
    progress_.finished(play.subject, Pace::one_core, time);
    keep(play, std::move(played), Pace::one_core);
  }
}

void Lockstep::keep(const Play& play, std::vector<Played> played, Pace pace) {
  for (Player& player : players_) {
    const auto place = std::ranges::find(play.players, &player);
    if (place == play.players.end()) continue;
    Played& own = played.at(place - play.players.begin());
    const auto [entry, is_first] = player.run.cases.try_emplace(play.subject);
    CaseRecord& record = entry->second;
    if (is_first) {
      record.picture = std::move(own.picture);
      player.run.game.renderer = own.renderer;
    } else if (!record.preferring(pace).empty()) {
      require_same_channels(record.any_round(), own.round);
    }
    record.at(pace).push_back(std::move(own.round));
  }
}

void Lockstep::replace_stalled_first_round(const Case& subject, Pace pace) {
  const std::vector<const Player*> sides = play_of(subject, everyone()).players;
  for (const Player* side : sides) {
    const Player* other = side == sides.front() ? sides.back() : sides.front();
    const std::optional<std::string> stall = find_first_launch_stall(
        side->run.cases.at(subject), pace, other != side ? &other->run.cases.at(subject) : nullptr);
    if (!stall || !replaced_.emplace(subject, pace).second) continue;
    note({"first_launch",
          fmt::format("{} {} in its first launch of {} and in no later one, as when shaders "
                      "are compiled; that round was played again",
                      side->build.name, *stall, to_string(subject))});
    for (Player& player : players_) {
      if (!player.run.cases.contains(subject)) continue;
      std::vector<Round>& rounds = player.run.cases.at(subject).at(pace);
      rounds.erase(rounds.begin());
    }
    play_once({&subject, 1}, pace);
  }
}

void Lockstep::give_up_one_core(const Case& subject, const std::string& trouble) {
  kept_off_one_core_.insert(subject);
  for (Player& player : players_) player.run.cases.at(subject).one_core.clear();
  note({"needs_all_cores",
        fmt::format("the game does not play well on one core, so all cores judged it, which "
                    "takes longer; set cores = \"all\" in the suite to skip the attempt ({})",
                    first_line(trouble, 300))});
}

}  // namespace perfd
