#pragma once

#include <string>

#include "perfd/driver/measure.hpp"

namespace perfd::cli {

/// The least that a perf.toml must say.
std::string commands_text(const Config& config);

/// The commented perf.toml that `init` writes. `config` has the name and the commands, and `runs`
/// compare the game with itself over `suite`.
std::string first_config_text(const Config& config, const Suite& suite, const RunPair& runs);

}  // namespace perfd::cli
