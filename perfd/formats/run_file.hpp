#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "perfd/core/run.hpp"
#include "perfd/formats/json.hpp"

namespace perfd {

constexpr std::size_t max_run_file_bytes = std::size_t{256} << 20U;

/// `origin` names the text in errors.
Run parse_run(std::string_view text, std::string_view origin);
std::string serialize_run(const Run& run);

/// The fields of a run file that say what was measured, and where: all but the cases.
Json run_header(const Run& run);
/// `scene`, `size` and, for a rung, `entities`.
Json case_fields(const Case& subject);

}  // namespace perfd
