#pragma once

#include <string>
#include <string_view>

namespace perfd {

std::string compress(std::string_view bytes);
std::string decompress(std::string_view compressed);
std::string sha256_hex(std::string_view bytes);

}  // namespace perfd
