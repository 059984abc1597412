// Each of our readers, with what its callers go on to do. Whatever the bytes, one either works or
// throws a perfd::Error; anything else that comes out of `feed` is a bug.
#pragma once

#include <string_view>

namespace perfd::fuzz {

/// `reader` is the name of a folder in corpus/. Returns whether it took the bytes.
bool feed(std::string_view reader, std::string_view bytes);

}  // namespace perfd::fuzz
