// What a branch's history lacks, on any machine of its class.
#pragma once

#include <optional>

#include "perfd/store/branches.hpp"

namespace perfd {

std::optional<Position> oldest_measured(const Connection& db, const Branch& branch);

/// The newest commit between two places, exclusive, that has neither a result nor a failure.
std::optional<Position> newest_gap(const Connection& db, const Branch& branch, Position after,
                                   Position before);

}  // namespace perfd
