#pragma once

#include <string>
#include <string_view>

#include "perfd/report/report.hpp"

namespace perfd {

/// So that a scene's name cannot become markup, a link or a mention.
std::string as_plain_text(std::string_view text);

/// Short enough for a pull-request comment, however large the suite.
std::string verdict_markdown(const Report& report);

}  // namespace perfd
