#pragma once

#include <string>
#include <vector>

#include "perfd/model/comparison.hpp"
#include "perfd/report/table.hpp"

namespace perfd {

/// `+0.290 ms`, `+3 allocations`.
std::string describe_growth(const FunctionChange& change);
/// `src/table.c:112`, as far as that is known.
std::string describe_place(const FunctionChange& change);
/// `find_pair (+0.290 ms), src/table.c:112` or, failing a function, `update/ai (+0.360 ms)`. Empty
/// if there is neither.
std::string where_to_look(const Change& change);

/// For a verdict: a line for each function, in columns.
std::vector<std::string> function_lines(const Profile& profile);
/// What was sampled, how much that explains, and the notes.
std::string profile_summary(const Profile& profile);

/// For `perfctl profile`.
std::string profile_text(const Profile& profile, Painter paint);

enum class ProfileSide { base, head };
/// A line for each stack, as flamegraph.pl and speedscope read them. Each ends in what a thousand
/// frames spend there, in microseconds, allocations or bytes.
std::string folded_stacks(const Profile& profile, ProfileSide side);

}  // namespace perfd
