// Numbers straight from JSON text, which is nearly all that a run file holds. Each has the very
// value that `parse_json` would give it, and what that would refuse is an Error here too.
#pragma once

#include <cstddef>
#include <string_view>

#include "perfd/stats/stream.hpp"

namespace perfd {

/// Moves `next` past the number. The text must have some other character after it.
double read_json_number(const char*& next);

/// `array` is the text of one or more numbers, with the brackets around them.
void read_json_numbers(std::string_view array, const BlockVisitor& visit);
/// How many that would give, if the array is valid.
std::size_t count_json_numbers(std::string_view array);

}  // namespace perfd
