// Orders and results as they travel to and from a worker of the same version.
#pragma once

#include <string>
#include <string_view>

#include "perfd/service/executor.hpp"

namespace perfd {

std::string serialize_order(const JobOrder& order);
JobOrder parse_order(std::string_view text);
std::string serialize_result(const JobResult& result);
JobResult parse_result(std::string_view text);

}  // namespace perfd
