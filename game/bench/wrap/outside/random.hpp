#pragma once

#include <cstddef>

namespace perfd::wrap {

/// Each thread has a stream of its own, so that none takes another's numbers by coming first.
void fill_random(void* bytes, std::size_t count);

}  // namespace perfd::wrap
