#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <fmt/core.h>

namespace perfd {

/// `page` is `runs`, `jobs`, `alerts` or `compare`. Without an id, it is their list.
inline std::string dashboard_address(std::string_view server, std::string_view page,
                                     std::int64_t id = 0) {
  return fmt::format("{}/?page={}{}", server, page, id != 0 ? fmt::format("&id={}", id) : "");
}

}  // namespace perfd
