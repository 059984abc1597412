// Random histories, with faults planted in them, against a server whose jobs often go wrong.
#include <random>
#include <ranges>

#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include "tests/support/simulated_server.hpp"

namespace perfd {
namespace {

using Luck = SimulatedServer::Luck;

class RandomHistory {
 public:
  explicit RandomHistory(unsigned seed) : random_{seed} {
    server_.random.seed(seed);
    server_.depth = std::array{1, 3, 50}[below(3)];
    server_.noise = below(2) * 0.004;
    server_.settle();
  }

  void play() {
    for (int push = 0; push < 7 && !testing::Test::HasFailure(); ++push) {
      for (int count = below(3); count >= 0; --count) change();
      check_that_within_is_true(server_.reconcile());
      for (int count = below(7); count > 0 && server_.work(luck()); --count)
        check_that_within_is_true(server_.reconcile());
      if (below(3) == 0) triage();
      server_.now += below(30);
    }
    const Standing standing = server_.settle(12);
    check_that_within_is_true(standing);
    check_that_each_fault_has_one_alert();
    check_that_nobody_innocent_is_named();
    if (!tip().works()) return;
    EXPECT_THAT(standing.jobs, testing::IsEmpty());
    // A time past its limit stays in doubt until three results have shown it.
    if (std::ranges::max(std::views::values(tip().frame_ms)) > 1000) return;
    EXPECT_NE(standing.state, BranchState::unconfirmed);
  }

  /// For whoever has to see why it failed.
  std::string story() const {
    std::string text = fmt::format("depth {}, noise {}\n", server_.depth, server_.noise);
    for (const std::string& hash : history_.main) {
      const SimulatedHistory::Game& game = history_.game_at(hash);
      text += fmt::format("commit {}{}: {::.3f}{}\n", hash, game.works() ? "" : ", broken",
                          std::views::values(game.frame_ms),
                          server_.results.contains(hash) ? "" : ", no result");
    }
    for (const Job& job : server_.jobs) {
      text += fmt::format("{} {} {}..{}: {}, {}\n", spelling(job.kind), spelling(job.inquiry.kind),
                          job.base, job.head, spelling(job.state), spelling(job.answer));
    }
    return text + fmt::format("alerts: {}", server_.describe_alerts());
  }

  const SimulatedServer& server() const { return server_; }
  bool was_ever_within = false;

 private:
  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
  const SimulatedHistory::Game& tip() const { return history_.game_at(history_.main.back()); }
  std::string any_scene() { return below(2) == 0 ? "a" : "b"; }
  Edit regression() { return Edit::scale(any_scene(), 1.08 + 0.01 * below(18)); }

  Luck luck() {
    constexpr std::array bad{Luck::fails, Luck::is_cancelled, Luck::is_too_noisy,
                             Luck::has_a_hiccup};
    return below(4) == 0 ? bad.at(below(bad.size())) : Luck::good;
  }

  void change() {
    if (!tip().works()) return mend();
    switch (below(16)) {
      case 0:
      case 1:
        history_.commit(regression());
        break;
      case 2:
        history_.commit(Edit::scale(any_scene(), 0.8));
        break;
      case 3:
      case 4:
        revert();
        break;
      case 5:
      case 6:
        merge();
        break;
      case 7:
        creep();
        break;
      case 8:
        force_push();
        break;
      case 9:
        add_or_remove_a_scene();
        break;
      case 10:
        history_.commit({below(2) == 0 ? Edit::Kind::crash : Edit::Kind::hang});
        break;
      default:
        history_.commit();
    }
  }

  void mend() {
    const auto is_fault = [&](const std::string& hash) {
      const Edit::Kind kind = history_.edit_at(hash).kind;
      return kind == Edit::Kind::crash || kind == Edit::Kind::hang;
    };
    const std::string fault = *std::find_if(history_.main.rbegin(), history_.main.rend(), is_fault);
    history_.commit(below(3) == 0 ? Edit{} : history_.revert_of(fault));
  }

  void revert() {
    const std::string hash = history_.main[below(history_.main.size())];
    const Edit& edit = history_.edit_at(hash);
    history_.commit(edit.kind == Edit::Kind::scale && edit.amount > 1 ? history_.revert_of(hash)
                                                                      : Edit{});
  }

  void creep() {
    const std::string scene = any_scene();
    for (int count = 3 + below(4); count > 0; --count)
      history_.commit(Edit::scale(scene, 1.016 + 0.001 * below(5)));
  }

  void merge() {
    const auto behind = std::min<Position>(below(3), std::ssize(history_.main) - 1);
    std::string side = *(history_.main.rbegin() + behind);
    if (!history_.game_at(side).works()) side = history_.main.back();
    const auto add = [&](const Edit& edit) {
      return side = history_.add({side}, history_.edit(edit));
    };
    for (int count = below(4); count >= 0; --count) {
      const int choice = below(6);
      if (choice == 0) add(history_.revert_of(add(Edit::scale(any_scene(), 1.9))));
      if (choice == 1) side = history_.add({side, history_.main.back()}, history_.edit({}));
      add(choice >= 4 ? regression() : Edit{});
    }
    history_.merge(side);
  }

  /// Drops a few commits, and puts some of them back as copies.
  void force_push() {
    Chain& main = history_.main;
    const Chain dropped{main.end() - std::min<Position>(1 + below(3), std::ssize(main) - 1),
                        main.end()};
    main.resize(main.size() - dropped.size());
    if (!tip().works()) return;
    for (const std::string& hash : dropped) {
      if (history_.edit_at(hash).kind == Edit::Kind::scale && below(2) == 0)
        main.push_back(history_.add({main.back()}, history_.edit_of(hash)));
    }
  }

  void add_or_remove_a_scene() {
    const std::string newest = tip().frame_ms.rbegin()->first;
    if (newest > "b" && below(2) == 0) {
      history_.commit({Edit::Kind::remove_scene, newest, tip().frame_ms.at(newest)});
    } else {
      history_.commit(
          {Edit::Kind::add_scene, "c" + history_.main.back(), below(2) == 0 ? 10.0 : 5000.0});
    }
  }

  void triage() {
    constexpr std::array states{AlertState::accepted, AlertState::accepted, AlertState::false_alarm,
                                AlertState::acknowledged, AlertState::open};
    if (server_.alerts.empty()) return;
    server_.triage(server_.alerts[below(server_.alerts.size())], states.at(below(states.size())));
  }

  static bool is_planted(const Edit& edit) {
    return (edit.kind == Edit::Kind::scale && edit.amount > 1.03 && edit.amount < 1.9) ||
           (edit.kind == Edit::Kind::add_scene && edit.amount > 1000) ||
           (edit.kind == Edit::Kind::remove_scene && edit.amount < 1000);
  }

  /// The slowest state of a scene that somebody has accepted.
  double accepted_ms(const std::string& scene) const {
    double most = 10;
    for (const Alert* alert : server_.live_alerts()) {
      if (alert->awaits_fix() || alert->state == AlertState::resolved) continue;
      for (const std::string& hash : history_.main) {
        if (!history_.ancestry_of(hash).contains(alert->culprit.hash) &&
            history_.edit_of(hash) != history_.edit_of(alert->culprit.hash))
          continue;
        most = std::max(most, history_.game_at(hash).frame_ms.at(scene));
        if (std::ranges::count(history_.main, alert->crept_to) == 0 || hash == alert->crept_to)
          break;
      }
    }
    return most;
  }

  void check_that_within_is_true(const Standing& standing) {
    if (standing.state != BranchState::within) return;
    was_ever_within = true;
    EXPECT_TRUE(tip().works());
    EXPECT_TRUE(server_.results.contains(history_.main.back()));
    for (const auto& [scene, frame_ms] : tip().frame_ms) {
      EXPECT_LE(frame_ms, 1000);
      if (scene > "b") continue;
      const bool has_crept = std::ranges::any_of(history_.main, [&](const std::string& hash) {
        const Edit& edit = history_.edit_at(hash);
        return edit.scene == scene && edit.amount > 1 && edit.amount < 1.03;
      });
      // Within a limit by a noisy history is within it to a fraction of that noise.
      EXPECT_LE(frame_ms, (has_crept ? 1.09 + server_.noise : 1.03) * accepted_ms(scene)) << scene;
    }
  }

  void check_that_each_fault_has_one_alert() {
    const auto alerts_on = [&](const std::string& hash, AlertKind kind) {
      return std::ranges::count_if(server_.live_alerts(), [&](const Alert* alert) {
        return alert->kind == kind &&
               history_.edit_of(alert->culprit.hash) == history_.edit_of(hash);
      });
    };
    for (const std::string& hash : history_.ancestry_of(history_.main.back())) {
      if (!is_planted(history_.edit_at(hash))) continue;
      EXPECT_EQ(alerts_on(hash, AlertKind::regression), 1) << "commit " << hash;
    }
    if (tip().works()) return;
    const auto works = [&](const std::string& hash) { return history_.game_at(hash).works(); };
    const auto last_to_work = std::find_if(history_.main.rbegin(), history_.main.rend(), works);
    EXPECT_EQ(alerts_on(*(last_to_work - 1), AlertKind::broken), 1);
  }

  void check_that_nobody_innocent_is_named() const {
    for (const Alert& alert : server_.alerts) {
      const Edit& edit = history_.edit_at(alert.culprit.hash);
      SCOPED_TRACE(spelling(alert.kind) + (" on commit " + alert.culprit.hash));
      const std::array is_guilty_of{is_planted(edit), edit.amount > 1,
                                    !history_.game_at(alert.culprit.hash).works()};
      EXPECT_TRUE(is_guilty_of.at(static_cast<std::size_t>(alert.kind)));
      // It is announced again only after it has been announced as fixed.
      EXPECT_LE(server_.notifications.at(alert.id),
                1 + std::ranges::count(alert.history, AlertState::resolved, &AlertEvent::state));
    }
  }

  std::mt19937 random_;
  SimulatedHistory history_;
  SimulatedServer server_{history_};
};

TEST(RandomHistories, EachFaultGetsOneAlertNobodyInnocentIsNamedAndWithinIsTrue) {
  std::map<AlertKind, int> raised;
  int resolved = 0, within = 0;
  std::ptrdiff_t failed = 0;
  for (unsigned seed = 0; seed < 1000; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    RandomHistory history{seed};
    history.play();
    ASSERT_FALSE(HasFailure()) << history.story();
    for (const Alert& alert : history.server().alerts) {
      ++raised[alert.kind];
      resolved += static_cast<int>(alert.state == AlertState::resolved);
    }
    within += static_cast<int>(history.was_ever_within);
    failed += std::ranges::count(history.server().jobs, JobState::failed, &Job::state);
  }
  // Or the histories would prove little.
  EXPECT_GT(raised[AlertKind::regression], 2000);
  EXPECT_GT(raised[AlertKind::creep], 100);
  EXPECT_GT(raised[AlertKind::broken], 100);
  EXPECT_GT(resolved, 200);
  EXPECT_GT(within, 300);
  EXPECT_GT(failed, 1000);
}

}  // namespace
}  // namespace perfd
