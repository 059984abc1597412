#pragma once

namespace perfd::wrap {

/// Waits until every other thread of the game's has run out of work. That takes time on the
/// stopwatch; finding that they have takes none. A thread that only spins is given up on.
void await_rest();

/// Tells `await_rest` to look again, which it otherwise does at intervals.
void announce_rest();

/// Whether the lead waits for a lock or a thread, while no other thread in the process is at work.
bool is_lead_stuck();

}  // namespace perfd::wrap
