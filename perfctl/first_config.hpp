#pragma once

#include <string>

#include "perfd/driver/measure.hpp"

namespace perfd::cli {

/// The commented perf.toml that `init` writes. `config` has the name and the commands, and `runs`
/// compare the game with itself over `suite`.
std::string first_config_text(const Config& config, const Suite& suite, const RunPair& runs);

}  // namespace perfd::cli
