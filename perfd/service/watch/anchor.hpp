// The commit that a branch's others are measured against.
#pragma once

#include <string>

#include "perfd/store/branches.hpp"

namespace perfd {

/// Empty if it has none.
std::string newest_result(const Connection& db, const Branch& branch);
/// Whether the stored anchor is still on the branch, with a result.
bool anchor_serves(const Connection& db, const Branch& branch);
/// The stored one, or else the newest result.
std::string anchor_of(const Connection& db, const Branch& branch);
/// After a confirmed step, the old anchor is no longer like the builds that it is compared with.
void bring_anchor_close(Connection& db, const Branch& branch);

}  // namespace perfd
