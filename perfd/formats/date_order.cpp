#include "perfd/formats/date_order.hpp"

#include <algorithm>
#include <cstring>
#include <ctime>

namespace perfd {
namespace {

/// The time of day and the zone may be missing.
std::optional<double> moment_in(const std::string& cell, const char* format) {
  // Otherwise `12/03/26` would be in the year 12.
  if (format[1] == 'Y' && cell[4] != format[2]) return std::nullopt;
  std::tm time{};
  const char* rest = strptime(cell.c_str(), format, &time);
  if (rest == nullptr) return std::nullopt;
  const auto read = [&](const char* part) {
    std::tm extended = time;
    const char* end = strptime(rest, part, &extended);
    if (end == nullptr) return false;
    time = extended;
    rest = end + std::strspn(end, ".0123456789");
    return true;
  };
  for (const char* clock : {"T%T", "T%R", " %I:%M:%S %p", " %I:%M %p", " %T", " %R"}) {
    if (read(clock)) break;
  }
  read(" %z");
  const long zone_s = time.tm_gmtoff;
  return static_cast<double>(timegm(&time) - zone_s);
}

}  // namespace

void DateOrder::take(const std::string& cell) {
  // A shorter one may be a version.
  if (cell.size() < 8 || cell.find_first_of("-/.:,") == std::string::npos) return;
  for (std::size_t index = 0; index < formats.size(); ++index) {
    if (const std::optional<double> moment = moment_in(cell, formats.at(index)))
      readings_.at(index).add(*moment);
  }
}

void DateOrder::Reading::add(double moment) {
  ++dates;
  if (last && moment != last) ++(moment > last ? rises : falls);
  last = moment;
}

const DateOrder::Reading& DateOrder::likeliest() const {
  return *std::ranges::max_element(readings_, {}, &Reading::dates);
}

}  // namespace perfd
