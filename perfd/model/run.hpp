#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "perfd/model/case.hpp"
#include "perfd/model/quantity.hpp"

namespace perfd {

/// One number per frame.
using Series = std::vector<double>;
using NamedSeries = std::map<std::string, Series>;

/// The channels `update_ms`, `draw_ms` and `present_ms` stand for the scopes of these names.
inline constexpr std::array<std::string_view, 3> phases{"update", "draw", "present"};

/// What one game process recorded of one case. All its series are equally long.
struct Round {
  NamedSeries channels;
  /// Each includes its children. One that is absent took no time.
  NamedSeries scopes;
  std::optional<double> setup_ms;
  /// Absent if an earlier case left memory behind in the process.
  std::optional<double> peak_rss_kb;
  /// How long the game's threads stood ready but had no CPU, during the recorded frames.
  std::optional<double> cpu_wait_ms;
  /// The size that the game really got.
  Size framebuffer;
  /// After the last frame; empty if the game has none.
  std::string state_hash;

  std::size_t frame_count() const { return channels.at("frame_ms").size(); }
  bool operator==(const Round&) const = default;
};

/// Taking turns with another build cancels noise but cools caches, so the two never mix.
enum class Pace { alone, lockstep };

/// The rounds of one case. There is at least one, and all have the same channels.
struct CaseRecord {
  std::vector<Round> alone;
  std::vector<Round> lockstep;
  /// The last frame of the first round, as a PNG; empty if the game gave none.
  std::string picture;

  std::vector<Round>& at(Pace pace) { return pace == Pace::alone ? alone : lockstep; }
  const std::vector<Round>& at(Pace pace) const { return pace == Pace::alone ? alone : lockstep; }
  /// The rounds at that pace or, if there are none, at the other.
  const std::vector<Round>& preferring(Pace pace) const {
    if (!at(pace).empty()) return at(pace);
    return pace == Pace::alone ? lockstep : alone;
  }
  const Round& any_round() const { return preferring(Pace::alone).front(); }
  bool is_deterministic() const {
    const auto agrees = [&](const Round& one) { return one.state_hash == any_round().state_hash; };
    return std::ranges::all_of(alone, agrees) && std::ranges::all_of(lockstep, agrees);
  }
  bool operator==(const CaseRecord&) const = default;
};

struct Machine {
  std::string cpu;
  int cores = 0;
  int memory_mb = 0;
  std::string os;
  /// In a lab: the kind of machine that the job asked for.
  std::string machine_class;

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
  /// Two runs with the same non-empty value were measured together: their rounds pair by index.
  std::string pairing;
  Machine machine;
  GameInfo game;
  Settings settings;
  Channels channels;
  std::map<Case, CaseRecord> cases;
  std::optional<Import> imported;
  Shard shard;

  bool operator==(const Run&) const = default;
};

}  // namespace perfd
