// How many entities fit 60 fps, by what is stored: of one run, and commit by commit.
#pragma once

#include <map>
#include <span>

#include "perfd/formats/json.hpp"
#include "perfd/model/comparison.hpp"
#include "perfd/store/history.hpp"
#include "perfd/store/runs.hpp"

namespace perfd {

/// A history can be asked for it, though no run stores it.
inline constexpr const char* capacity_metric = "entities_at_60_fps";

struct CapacityLine {
  /// Each point stops at its result's top rung: a count beyond that is a guess, and swings widely.
  Line line;
  /// The highest of any result.
  int top_rung = 0;
};

/// For each wanted ladder of two rungs or more. `wanted` is asked about it once for each.
std::map<Case, CapacityLine> capacity_lines(const Connection& db,
                                            std::span<const HistoryEntry> entries,
                                            const CaseFilter& wanted);

/// Whether it is a change in the frames of a rung of the ladder.
bool bears_on_capacity(const Change& change, const Case& ladder);

/// As `GET overview` gives them.
Json capacities_json(const Connection& db, const HistoryEntry& result);

/// As `GET runs/{id}/ladders` gives it.
Json ladders_document(const Connection& db, const RunListing& run);

}  // namespace perfd
