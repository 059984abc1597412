#include "perfd/model/quantity.hpp"

#include <algorithm>
#include <regex>

namespace perfd {

Quantity Quantity::in(const std::string& unit) {
  constexpr std::array of_time{"s", "ms", "us", "µs", "ns", "fps", "FPS", "Hz", "hz"};
  const bool is_time = unit.ends_with("/s") || std::ranges::count(of_time, unit) > 0;
  return {unit, Better::lower, is_time ? Measured::time : Measured::count};
}

Quantity describe_channel(const std::string& name, const Channels& described) {
  if (const auto found = described.find(name); found != described.end()) return found->second;
  return Quantity::in(name.ends_with("_ms") ? "ms" : "");
}

std::string rate_unit(const std::string& name) {
  static const std::regex rate{
      R"((?:^|[\W_])(?:(fps|frame_?rate)|hz|per_?s(?:ec(?:ond)?)?)(?:$|[\W_]))", std::regex::icase};
  std::smatch match;
  return !std::regex_search(name, match, rate) ? "" : match[1].matched ? "fps" : "1/s";
}

}  // namespace perfd
