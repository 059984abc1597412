#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"
#include "perfd/model/run.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

constexpr int run_file_format = 1;
constexpr std::size_t max_run_file_bytes = std::size_t{256} << 20U;
/// Of a label, or any other text in a run file.
constexpr std::size_t max_text_bytes = 500;

/// Where a case keeps the rounds of each pace.
inline constexpr std::array pace_keys{std::pair{Pace::alone, "rounds"},
                                      std::pair{Pace::lockstep, "lockstep_rounds"},
                                      std::pair{Pace::one_core, "one_core_rounds"}};

/// A round's numbers that are not of one frame.
inline constexpr std::array<std::pair<std::optional<double> Round::*, std::string_view>, 6>
    amount_keys{{{&Round::launch_ms, "launch_ms"},
                 {&Round::setup_ms, "setup_ms"},
                 {&Round::peak_rss_kb, "peak_rss_kb"},
                 {&Round::cpu_wait_ms, "cpu_wait_ms"},
                 {&Round::played_ms, "played_ms"},
                 {&Round::busiest_thread, "busiest_thread"}}};

void to_json(Json& json, const Doubt& doubt);

/// `origin` names the text in errors.
Run parse_run(std::string_view text, std::string_view origin);
std::string serialize_run(const Run& run);

/// What `parse_run` does, by way of a tree: checking the schema, and reading what has passed it.
/// They are many times slower, and are what explains a bad file.
Json parse_run_json(std::string_view text, std::string_view origin);
Run read_run(const Json& json, std::string_view origin);
Error invalid_run_file(std::string_view origin, std::string_view why);

/// The fields of a run file that say what was measured, and where: all but the cases.
Json run_header(const Run& run);
Run read_run_header(const Json& json);
/// `scene`, `size` and, for a rung, `entities`.
Json case_fields(const Case& subject);
Case read_case_fields(const Json& json);
std::optional<Parting> read_parting(const Json& of_case);

}  // namespace perfd
