#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"

namespace perfd::http {

/// Writes JSON as it goes. A history has tens of thousands of numbers, and a tree of them would
/// take most of a request's time and memory.
class JsonWriter {
 public:
  /// Begins an object with these fields, to which more can be added.
  JsonWriter& open(const Json& fields) {
    raw(to_text(fields));
    text.pop_back();
    return *this;
  }
  JsonWriter& key(std::string_view name) {
    separate();
    text.append("\"").append(name).append("\":");
    return *this;
  }
  JsonWriter& open_array(std::string_view name) {
    key(name).text += '[';
    return *this;
  }
  void close(char bracket) { text += bracket; }

  void raw(std::string_view json) {
    separate();
    text += json;
  }

  void string(const std::string& value) {
    const auto is_plain = [](char letter) {
      return letter >= ' ' && letter <= '~' && letter != '"' && letter != '\\';
    };
    if (!std::ranges::all_of(value, is_plain)) return raw(to_text(value));
    raw("\"");
    text.append(value) += '"';
  }

  /// In an array. To six decimals, which for a time is the nanosecond. Integers print several times
  /// faster.
  void number(double value) {
    if (!(value >= 0 && value < 1e12)) return raw(to_text(value));
    auto rest = static_cast<std::uint64_t>(std::llrint(value * 1e6));
    int decimals = 6;
    for (; decimals > 0 && rest % 10 == 0; --decimals) rest /= 10;
    // From the last digit back, with the comma, so that it is appended in one piece.
    std::array<char, 24> digits;
    std::size_t first = digits.size();
    for (int place = -decimals; rest > 0 || place <= 0; ++place, rest /= 10) {
      if (place == 0 && decimals > 0) digits[--first] = '.';
      digits[--first] = static_cast<char>('0' + rest % 10);
    }
    if (text.back() != '[') digits[--first] = ',';
    text.append(digits.data() + first, digits.size() - first);
  }

  std::string text;

 private:
  void separate() {
    if (!text.empty() && text.back() != '[' && text.back() != '{' && text.back() != ':')
      text += ',';
  }
};

}  // namespace perfd::http
