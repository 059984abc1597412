#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/case.hpp"
#include "perfd/model/doubt.hpp"
#include "perfd/model/quantity.hpp"
#include "perfd/support/spelling.hpp"

namespace perfd {

/// One number per frame.
using Series = std::vector<double>;
using NamedSeries = std::map<std::string, Series>;

/// The channels `update_ms`, `draw_ms` and `present_ms` stand for the scopes of these names.
inline constexpr std::array<std::string_view, 3> phases{"update", "draw", "present"};

/// The channel that the driver adds: the CPU time of all a game's threads and processes.
inline constexpr const char* cpu_channel = "cpu_ms";

/// Threads that run for less in a frame are not at work. A shell that only waits for the game is
/// woken at each turn too, which can be a fifth of a tiny frame's CPU time.
inline constexpr double least_helpers_ms = 0.2;

/// What one game process recorded of one case. All its series are equally long.
struct Round {
  NamedSeries channels;
  /// Each includes its children. One that is absent took no time.
  NamedSeries scopes;
  /// Until the greeting. Absent if the process had played another case before.
  std::optional<double> launch_ms;
  std::optional<double> setup_ms;
  /// Absent if an earlier case left memory behind in the process.
  std::optional<double> peak_rss_kb;
  /// How long the game's threads stood ready but had no CPU, during the recorded frames.
  std::optional<double> cpu_wait_ms;
  /// What the recorded frames took by the driver's clock. Absent if the game's own times do not
  /// account for it, as when they are scripted or leave out part of the frame.
  std::optional<double> played_ms;
  /// The share of the game's CPU time that its busiest thread took.
  std::optional<double> busiest_thread;
  /// Whether its process started after the one that it took turns with.
  bool launched_second = false;
  /// Whether it needed several cores, and other programs would not leave them.
  bool crowded = false;
  /// The size that the game really got.
  Size framebuffer;
  /// After the last frame; empty if the game has none.
  std::string state_hash;

  std::size_t frame_count() const { return channels.at("frame_ms").size(); }
  /// Whether the driver saw the frames take as long as the game says. A script may say anything.
  bool is_clocked() const { return played_ms.has_value(); }
  bool operator==(const Round&) const = default;
};

/// How a round was played. Each way has its own speed, so their times never mix.
enum class Pace {
  /// With the machine to itself.
  alone,
  /// In turns with another build, on every core.
  lockstep,
  /// In turns, with both builds and the driver confined to one core.
  one_core
};
constexpr auto spellings_of(Pace) {
  return std::array{"alone", "lockstep", "one_core"};
}
inline constexpr std::array all_paces{Pace::alone, Pace::lockstep, Pace::one_core};

/// Where a build's play left that of the build that it was measured with.
struct Parting {
  /// The first that differs. Frames count from the start, so skipped ones and the warm-up do too.
  int frame = 0;
  /// The number of each round's first frame, counted in the same way.
  int measured_from = 1;
  /// This build's, of `frame`, as a PNG; empty if the game gave none.
  std::string picture;

  bool operator==(const Parting&) const = default;
};

/// The rounds of one case. There is at least one, and all have the same channels.
struct CaseRecord {
  std::vector<Round> alone, lockstep, one_core;
  /// The last frame of the first round, as a PNG; empty if the game gave none.
  std::string picture;
  std::optional<Parting> parting;

  std::vector<Round>& at(Pace pace) { return this->*member_for(pace); }
  const std::vector<Round>& at(Pace pace) const { return this->*member_for(pace); }
  /// That pace if it has rounds, and otherwise the one most like it that has.
  Pace nearest(Pace pace) const {
    for (const Pace other : {pace, Pace::lockstep, Pace::alone}) {
      if (!at(other).empty()) return other;
    }
    return Pace::one_core;
  }
  const std::vector<Round>& preferring(Pace pace) const { return at(nearest(pace)); }
  const Round& any_round() const { return preferring(Pace::alone).front(); }
  /// A game may well play differently on one core, as long as it always does.
  bool is_deterministic() const {
    const auto all_like = [](const std::vector<Round>& rounds, const Round& first) {
      return std::ranges::all_of(
          rounds, [&](const Round& one) { return one.state_hash == first.state_hash; });
    };
    return all_like(alone, any_round()) && all_like(lockstep, any_round()) &&
           all_like(one_core, preferring(Pace::one_core).front());
  }
  /// In most of its turns on all cores.
  bool was_crowded() const {
    return 2 * std::ranges::count_if(lockstep, &Round::crowded) > std::ssize(lockstep);
  }
  bool operator==(const CaseRecord&) const = default;

 private:
  static std::vector<Round> CaseRecord::* member_for(Pace pace) {
    constexpr std::array members{&CaseRecord::alone, &CaseRecord::lockstep, &CaseRecord::one_core};
    return members.at(static_cast<std::size_t>(pace));
  }
};

struct Machine {
  std::string cpu;
  int cores = 0;
  int memory_mb = 0;
  std::string os;
  /// In a lab: the kind of machine that the job asked for.
  std::string machine_class;
  /// How many cores' worth of time a container may use, if that is fewer than it sees.
  std::optional<double> cpu_quota;

  bool operator==(const Machine&) const = default;
};

/// One of the parts into which a gate has split a suite. Counted from 1.
struct Shard {
  /// The number of a run that has been put together from all the parts.
  static constexpr int joined = 0;

  int number = 1, of = 1;
  /// How many budget checks share the error budget, in all the parts together.
  std::size_t checks = 0;

  bool is_part() const { return of > 1 && number != joined; }
  bool operator==(const Shard&) const = default;
};

/// How each case is played.
struct Settings {
  /// Played but not recorded, so that shader compilation stays out of the results.
  int warmup_frames = 20;
  int frames = 100;
  int seed = 1;
  /// A JSON object, which only the game interprets.
  std::string params = "{}";
  std::map<std::string, std::string> env;

  bool operator==(const Settings&) const = default;
};

/// What a game says of itself when it starts.
struct GameInfo {
  std::string renderer;
  bool gpu_sync = true;
  bool debug = false;
  std::vector<SceneInfo> scenes;

  bool operator==(const GameInfo&) const = default;
};

/// Where a run that perfd did not measure came from.
struct Import {
  /// Such as `PresentMon` and `MsBetweenPresents`.
  std::string tool, column;
  /// False for a benchmark, whose `frame_ms` is the time of an iteration.
  bool of_frames = true;
  std::vector<std::string> caveats;

  bool operator==(const Import&) const = default;
};

/// The rounds of one build on one machine, with every frame kept.
struct Run {
  std::string project;
  std::string suite;
  std::string label;
  /// In UTC: `2026-03-14T09:26:53Z`.
  std::string measured_at;
  /// A full hash, or empty outside git.
  std::string commit;
  /// Whether the files differed from the commit.
  bool dirty = false;
  /// Whether the wrapper stepped the game, so that its state hashes are those of its pictures.
  bool wrapped = false;
  /// Two runs with the same non-empty value were measured together: their rounds pair by index.
  std::string pairing;
  Machine machine;
  GameInfo game;
  Settings settings;
  Channels channels;
  std::map<Case, CaseRecord> cases;
  std::optional<Import> imported;
  Shard shard;
  /// What only the driver could notice. Others are found in the frames.
  std::vector<Doubt> doubts;
  /// If the build had no perf.toml, whose it borrowed.
  std::string harness_from;

  bool operator==(const Run&) const = default;
};

}  // namespace perfd
