// What makes real games hard to measure, or slow. options.hpp says which flag does which.
#pragma once

#include "world.hpp"

namespace square {

/// From the date, as most games seed themselves, and from the save file.
std::uint64_t first_seed(const Options& options);

/// Whether the loader's thread, which the first call starts, is still at work.
bool is_loading();

/// Whatever the flags ask of this frame.
void indulge_habits(const Options& options, int frame, World& world);

double now_s();

/// Waits for `deadline_s`, in the way that the flags choose.
void limit_frame_rate(const Options& options, double deadline_s);

}  // namespace square
