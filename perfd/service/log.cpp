#include "perfd/service/log.hpp"

#include <cstdio>
#include <ctime>

#include <fmt/chrono.h>

#include "perfd/core/text.hpp"

namespace perfd {

void log_entry(std::string_view message) {
  const std::string line = fmt::format("{:%Y-%m-%dT%H:%M:%S}Z {}\n",
                                       fmt::gmtime(std::time(nullptr)), printable(message));
  // A log that cannot be written must not stop the daemon, so there is no result to check.
  std::fputs(line.c_str(), stderr);
}

}  // namespace perfd
