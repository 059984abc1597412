#include "perfd/model/quantity.hpp"

#include <algorithm>
#include <regex>

namespace perfd {

Quantity Quantity::in(const std::string& unit) {
  constexpr std::array of_rate{"fps", "FPS", "Hz", "hz"};
  Quantity quantity{unit};
  if (quantity.is_duration() || unit.ends_with("/s") || std::ranges::count(of_rate, unit) > 0)
    quantity.measured = Measured::time;
  return quantity;
}

bool Quantity::is_duration() const {
  return std::ranges::count(std::array{"s", "ms", "us", "µs", "ns"}, unit) > 0;
}

Quantity describe_channel(const std::string& name, const Channels& described) {
  if (const auto found = described.find(name); found != described.end()) return found->second;
  return Quantity::in(name.ends_with("_ms") ? "ms" : "");
}

bool is_named_like_a_rate(const std::string& name) {
  static const std::regex rate{R"(fps|frame_?rate|per_?sec|(^|[\W_])(hz|per_s)($|[\W_]))",
                               std::regex::icase};
  return std::regex_search(name, rate);
}

bool is_named_like_a_frame_rate(const std::string& name) {
  static const std::regex rate{"(fps|frame_?rate|frames_?per_?second)$", std::regex::icase};
  return std::regex_search(name, rate);
}

}  // namespace perfd
