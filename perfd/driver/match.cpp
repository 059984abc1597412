#include "perfd/driver/match.hpp"

#include <algorithm>

#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

void starting(bool has_company, const std::function<void()>& work) {
  try {
    work();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw FailedToStart{error, has_company};
  }
}

}  // namespace

void warm_up_in_turns(const Settings& settings,
                      const std::function<void(std::size_t frames)>& warm_each) {
  constexpr int turn = 2;
  for (int left = settings.warmup_frames; left > 0; left -= turn) warm_each(std::min(left, turn));
}

Game& Match::game_of(const Player& player) {
  starting(!games_.empty(), [&] {
    if (games_.try_emplace(&player, player.build, plan_.suite.settings, testbed_, options_).second)
      launched_last_ = &player;
  });
  return games_.at(&player);
}

std::vector<Played> Match::play(const Play& play) {
  std::vector<const Player*> order = play.players;
  if (play.is_reversed) std::ranges::reverse(order);
  bool has_leftovers = false;
  for (const Player* player : order) {
    if (games_.contains(player) && needs_fresh_process(*player, play.subject)) quit(*player);
  }
  for (const Player* player : order) has_leftovers |= game_of(*player).has_leftovers();

  std::vector<Game*> games = collect(order, [&](const Player* one) { return &games_.at(one); });
  for (Game* game : games) starting(games_.size() > 1, [&] { game->set_up(play.subject); });
  if (games.size() > 1) {
    take_turns(games, play);
  } else {
    games.front()->warm_up(plan_.suite.settings.warmup_frames);
    games.front()->begin_recording();
    games.front()->record(plan_.suite.settings.frames);
  }

  return collect(play.players, [&](const Player* player) {
    Game& game = games_.at(player);
    Played played{.renderer = game.info().renderer, .used_gpu = game.uses_gpu()};
    played.round = game.finish_case(play.wants_picture ? &played.picture : nullptr);
    played.cpu_ms = collect(game.clocks(), &FrameClocks::cpu_ms);
    played.round.launched_second = games.size() > 1 && player == launched_last_;
    played.round.crowded =
        games.size() > 1 && play.spare_cores != nullptr && play.spare_cores->has_given_up();
    if (has_leftovers) played.round.peak_rss_kb.reset();
    return played;
  });
}

void Match::take_turns(std::span<Game*> games, const Play& play) {
  warm_up_in_turns(plan_.suite.settings, [&](std::size_t frames) {
    for (Game* game : games) game->warm_up(frames);
  });
  for (Game* game : games) game->begin_recording();

  const auto frames = static_cast<std::size_t>(plan_.suite.settings.frames);
  std::map<const Game*, std::size_t> crawled;
  const auto require_no_crawl = [&](const Game* game, std::size_t frame, double cpu_ms) {
    if (frame >= play.most_cpu_ms.size() || cpu_ms <= play.most_cpu_ms[frame]) return;
    // A few slow frames may be a cold cache.
    constexpr std::size_t fewest_frames = 4;
    const std::size_t slow = ++crawled[game];
    if (slow >= std::min(fewest_frames, frames) && 4 * slow > 3 * frame)
      throw Crawls{"{} takes far more CPU time than on all cores", to_string(play.subject)};
  };
  if (play.spare_cores != nullptr) play.spare_cores->begin_round();
  for (std::size_t frame = 0; frame < frames; ++frame) {
    // A build that played twice running would find its caches warm, so they alternate strictly,
    // but for one change of the lead.
    if (frame == frames / 2) std::ranges::reverse(games);
    // Our own core, because handing over to it wakes no other.
    const int cpu = testbed_.launcher.current_cpu();
    std::vector<FrameClocks> turns;
    for (Game* game : games)
      require_no_crawl(game, frame, turns.emplace_back(game->take_turn(cpu)).cpu_ms);
    if (play.spare_cores != nullptr) play.spare_cores->await_after(turns);
  }
}

bool Match::needs_fresh_process(const Player& player, const Case& subject) const {
  const auto asks = [&](const Budget& budget) {
    return budget.metric.needs_fresh_process() && budget.covers(subject);
  };
  return !games_.at(&player).is_fresh() &&
         (!plan_.suite.reuse_process || std::ranges::any_of(plan_.config.budgets, asks));
}

void Match::quit(const Player& player) {
  games_.at(&player).quit();
  games_.erase(&player);
}

void Match::quit() {
  while (!games_.empty()) quit(*games_.begin()->first);
}

}  // namespace perfd
