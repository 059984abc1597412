// The scopes of the C interface, in a game that the C++ `serve` plays.
#include <algorithm>
#include <atomic>
#include <latch>
#include <optional>
#include <set>
#include <sstream>
#include <thread>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "perfd/bench.h"
#include "perfd/bench.hpp"
#include "perfd/explain/causes.hpp"
#include "perfd/formats/protocol.hpp"
#include "perfd/scope.hpp"
#include "tests/support/checks.hpp"

namespace perfd {
namespace {

using ScopeNames = std::set<std::string>;

/// Sets the scene up this many times, and returns the frames that were played after the last.
Round play_scopes(std::size_t frames, std::function<void()> update, int setups = 1) {
  const auto accept_size = [](const bench::Setup& asked) { return asked.size; };
  const bench::Game game{"test", "none", {{"swarm", false, accept_size, std::move(update)}}};
  std::stringstream requests;
  std::stringstream replies;
  for (int count = 0; count < setups; ++count) {
    requests << protocol::setup_request({"swarm", {4, 2}}, {}) << '\n'
             << protocol::step_request(frames) << '\n';
  }
  bench::serve(game, requests, replies);
  std::string last;
  for (std::string line; std::getline(replies, line);) last = line;
  return protocol::read_step_reply(last.substr(protocol::reply_marker.size()), frames);
}

std::string mistake_in(std::size_t frames, const std::function<void()>& update) {
  return error_of([&] { play_scopes(frames, update); });
}

ScopeNames scope_names(const Round& round) {
  ScopeNames names;
  for (const auto& [name, frames] : round.scopes) names.insert(name);
  return names;
}

/// Which frames spent any time in it, such as "011".
std::string frames_with(const Round& round, const std::string& scope) {
  std::string marks;
  for (const double ms : round.scopes.at(scope)) marks += ms > 0 ? '1' : '0';
  return marks;
}

/// However coarse the clock is, a scope around this takes some time.
void let_the_clock_tick() {
  const auto start = std::chrono::steady_clock::now();
  while (std::chrono::steady_clock::now() == start) {
  }
}

void in_scope(const char* name, const std::function<void()>& body = let_the_clock_tick) {
  const perfd_scope scope = perfd_scope_begin(name);
  body();
  perfd_scope_end(scope);
}

void on_a_worker(const std::function<void()>& job) {
  std::thread{job}.join();
}

TEST(BenchScopes, ACppScopeThatOutlivesItsPhaseEndsWithIt) {
  std::optional<bench::Scope> kept;
  const Round round = play_scopes(3, [&] {
    if (kept) return kept.reset();
    kept.emplace("kept");
    let_the_clock_tick();
  });
  kept.reset();
  EXPECT_EQ(frames_with(round, "update/kept"), "101");
}

TEST(BenchScopes, DoNothingWithoutADriver) {
  const perfd_scope scope = perfd_scope_begin("idle");
  EXPECT_EQ(scope, 0U);
  perfd_scope_detach(scope);
  perfd_scope_end(scope);
  EXPECT_EQ(perfd_frame(), 1);
  EXPECT_EQ(perfd_param("level"), nullptr);
}

TEST(BenchScopes, NestWithThoseOfCpp) {
  const Round round = play_scopes(1, [] {
    const bench::Scope outer{"a"};
    in_scope("b", [] { const bench::Scope inner{"c"}; });
  });
  EXPECT_EQ(scope_names(round), (ScopeNames{"update/a", "update/a/b", "update/a/b/c"}));
}

TEST(BenchScopes, CopyTheirNamesAndAllocateNothing) {
  char name[] = "0";
  const Round round = play_scopes(2, [&] {
    const perfd_scope scope = perfd_scope_begin(name);
    ++name[0];
    perfd_scope_end(scope);
  });
  EXPECT_EQ(scope_names(round), (ScopeNames{"update/0", "update/1"}));
  EXPECT_EQ(round.channels.at("allocations"), (Series{0, 0}));
}

TEST(BenchScopes, AWholePathIsTheSameOnEveryThread) {
  const auto job = [] { in_scope("/update/physics/job", [] { in_scope("part"); }); };
  const ScopeNames names{"update/physics", "update/physics/job", "update/physics/job/part"};
  EXPECT_EQ(scope_names(play_scopes(1, [&] { in_scope("physics", job); })), names);
  EXPECT_EQ(scope_names(play_scopes(1, [&] { in_scope("physics", [&] { on_a_worker(job); }); })),
            names);
}

TEST(BenchScopes, AWorkersOtherScopesGoUnderThreads) {
  const Round round = play_scopes(1, [] { on_a_worker([] { in_scope("mix"); }); });
  EXPECT_EQ(scope_names(round), ScopeNames{"threads/mix"});
}

TEST(BenchScopes, WorkersInOneScopeAtOnceLeaveItsParentSomeSelfTime) {
  const Round round = play_scopes(3, [] {
    in_scope("physics", [] {
      std::latch all_inside{8};
      std::vector<std::jthread> workers(8);
      for (std::jthread& worker : workers) {
        worker = std::jthread{[&] {
          in_scope("/update/physics/job", [&] {
            all_inside.arrive_and_wait();
            std::this_thread::sleep_for(std::chrono::milliseconds{2});
          });
        }};
      }
    });
  });
  EXPECT_EQ(frames_with(round, "update/physics/job"), "111");
  EXPECT_GE(std::ranges::min(self_times(round).at("update/physics")), 0);
}

TEST(BenchScopes, MayEndOnAnotherThread) {
  const Round round = play_scopes(1, [] {
    const perfd_scope scope = perfd_scope_begin("handed");
    on_a_worker([&] { perfd_scope_end(scope); });
    in_scope("next");
  });
  EXPECT_EQ(scope_names(round), (ScopeNames{"update/handed", "update/next"}));
}

TEST(BenchScopes, ADetachedOneGivesEachFrameItsPartAndHasNoChildren) {
  int frame = 0;
  perfd_scope load = 0;
  const Round round = play_scopes(5, [&] {
    if (frame == 1) perfd_scope_detach(load = perfd_scope_begin("/load"));
    in_scope("next");
    if (frame++ == 3) on_a_worker([&] { perfd_scope_end(load); });
  });
  EXPECT_EQ(scope_names(round), (ScopeNames{"load", "update/next"}));
  EXPECT_EQ(frames_with(round, "load"), "01110");
  EXPECT_EQ(round.scopes.at("load")[2], round.channels.at("frame_ms")[2]);
}

TEST(BenchScopes, OneFromBeforeTheLastSetupIsForgotten) {
  perfd_scope earlier = 0;
  const auto update = [&] {
    if (earlier == 0) return perfd_scope_detach(earlier = perfd_scope_begin("old"));
    in_scope("new", [&] { perfd_scope_end(earlier); });
  };
  EXPECT_EQ(scope_names(play_scopes(1, update, /*setups=*/2)), ScopeNames{"update/new"});
}

TEST(BenchScopes, WorkersMayRunThroughFramesAndSetups) {
  std::atomic<int> jobs = 0;
  std::vector<std::jthread> workers(3);
  for (std::jthread& worker : workers) {
    worker = std::jthread{[&](const std::stop_token& stop) {
      for (; !stop.stop_requested(); ++jobs) {
        in_scope("/jobs/any", [] { in_scope("part", std::this_thread::yield); });
      }
    }};
  }
  const auto await_jobs = [&] {
    for (const int before = jobs; jobs < before + 20;) std::this_thread::yield();
  };
  const Round round = play_scopes(3, await_jobs, /*setups=*/20);
  EXPECT_EQ(frames_with(round, "jobs/any"), "111");
  EXPECT_EQ(frames_with(round, "jobs/any/part"), "111");
}

TEST(BenchScopes, MistakesAreNamed) {
  EXPECT_TRUE(contains(mistake_in(1, [] { perfd_scope_begin("a"); }),
                       R"(still has "update/a" open at the end of "update")"));
  const auto cross = [] {
    const perfd_scope outer = perfd_scope_begin("a");
    const perfd_scope inner = perfd_scope_begin("b");
    perfd_scope_end(outer);
    perfd_scope_end(inner);
  };
  EXPECT_TRUE(contains(mistake_in(1, cross), R"("update/a/b" open at the end of "update/a")"));
  const auto end_twice = [] {
    const perfd_scope scope = perfd_scope_begin("a");
    perfd_scope_end(scope);
    in_scope("a", [&] { perfd_scope_end(scope); });
  };
  EXPECT_TRUE(contains(mistake_in(1, end_twice), R"(ends "update/a" twice)"));
  EXPECT_TRUE(contains(mistake_in(1, [] { in_scope(nullptr); }), "name is empty"));
  EXPECT_TRUE(contains(mistake_in(1, [] { in_scope(std::string(64, 'x').c_str()); }), "63 bytes"));
  EXPECT_EQ(mistake_in(1, [] { in_scope(std::string(63, 'x').c_str()); }), "no error");
}

TEST(BenchScopes, TooManyAreRefused) {
  int number = 0;
  const auto one_more = [&] { in_scope(std::to_string(++number).c_str()); };
  EXPECT_EQ(mistake_in(255, one_more), "no error") << "the phase is one of them";
  EXPECT_TRUE(contains(mistake_in(256, one_more), "more than 256 scopes"));
  EXPECT_TRUE(contains(mistake_in(1024, [] { perfd_scope_detach(perfd_scope_begin("a")); }),
                       "1024 scopes open at once"));
}

TEST(BenchScopes, AWorkerThatNeverEndsItsScopeIsFoundOut) {
  std::atomic<int> asked = 0;
  std::atomic<int> done = 0;
  const std::jthread worker{[&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::yield()) {
      if (done == asked) continue;
      perfd_scope_begin("/update/job");
      ++done;
    }
  }};
  const auto ask = [&] {
    for (++asked; done < asked;) std::this_thread::yield();
  };
  EXPECT_TRUE(contains(mistake_in(5, ask), R"(never ends "update/job")"));
}

TEST(BenchScopes, AWorkerCanFailTheFrame) {
  EXPECT_TRUE(contains(mistake_in(1, [] { on_a_worker([] { perfd_fail("out of fuel"); }); }),
                       "reports an error: out of fuel"));
}

/// Makes the calls that `moves` stand for, many of them mistakes, and keeps a model of the result.
struct ScopeScript {
  void play(const std::vector<int>& moves) {
    for (const int move : moves) {
      const std::string name(1, static_cast<char>('a' + move / 8 % 3));
      const std::size_t pick = begun.empty() ? 0 : move / 8 % begun.size();
      if (move % 8 < 3) {
        begin(name, (nest.empty() ? "update" : begun[nest.back()].path) + '/' + name);
      } else if (move % 8 == 3) {
        begin("/whole/" + name, "whole/" + name);
      } else if (move % 8 < 7 && !nest.empty()) {
        end(nest.back(), /*elsewhere=*/move % 8 == 6);
      } else if (move % 16 == 7 && !begun.empty()) {
        end(pick, /*elsewhere=*/false);
      } else if (move % 16 == 15 && !begun.empty()) {
        perfd_scope_detach(begun[pick].scope);
        std::erase(nest, pick);
      }
    }
    while (!nest.empty()) end(nest.back(), /*elsewhere=*/false);
  }

  void begin(const std::string& name, const std::string& path) {
    nest.push_back(begun.size());
    begun.push_back({perfd_scope_begin(name.c_str()), path});
    paths.insert(path);
  }

  void end(std::size_t index, bool elsewhere) {
    const auto finish = [&] { perfd_scope_end(begun[index].scope); };
    elsewhere ? on_a_worker(finish) : finish();
    const bool has_open_child = std::ranges::count(nest, index) > 0 && nest.back() != index;
    is_wrong |= has_open_child || !std::exchange(begun[index].is_open, false);
    std::erase(nest, index);
  }

  struct Begun {
    perfd_scope scope;
    std::string path;
    bool is_open = true;
  };
  std::vector<Begun> begun;
  std::vector<std::size_t> nest;
  ScopeNames paths;
  bool is_wrong = false;
};

RC_GTEST_PROP(BenchScopes, AnyCallsGiveTheModelsNamesOrAnError, ()) {
  const auto move = rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, 1000));
  const auto moves = *rc::gen::container<std::vector<int>>(move);
  ScopeScript script;
  Round round;
  const std::string error = error_of([&] { round = play_scopes(1, [&] { script.play(moves); }); });
  RC_ASSERT((error != "no error") == script.is_wrong);
  if (script.is_wrong) return;
  RC_ASSERT(scope_names(round) == script.paths);
  for (const auto& [name, ms] : round.scopes)
    RC_ASSERT(ms[0] >= 0 && ms[0] <= round.channels.at("frame_ms")[0]);
}

}  // namespace
}  // namespace perfd
