#pragma once

#include <memory>
#include <streambuf>
#include <string>

namespace perfd::bench::detail {

/// To this IPv4 HOST:PORT. Null if that fails, or on a platform without sockets.
std::unique_ptr<std::streambuf> connect_to(const std::string& address);

}  // namespace perfd::bench::detail
