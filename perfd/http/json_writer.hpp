#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>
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

  /// A string, for `pieces`.
  struct Quoted {
    std::string_view text;
    bool is_null = false;
  };
  static Quoted quoted_or_null(std::string_view value) { return {value, value.empty()}; }

  /// JSON text, whole numbers and `Quoted` strings, end to end. Making room once for them all takes
  /// a third of the time of appending each.
  void pieces(const auto&... each) {
    separate();
    const std::size_t start = text.size();
    text.resize(start + (most_bytes(each) + ...));
    char* end = text.data() + start;
    ((end = write(end, each)), ...);
    text.resize(end - text.data());
  }

  /// A whole array, with null for NaN. From 0.001 up, to six decimals: for a time, the nanosecond.
  void numbers(std::string_view name, std::span<const double> values) {
    constexpr std::size_t most_bytes_each = 32;
    const std::size_t start = open_array(name).text.size();
    text.resize(start + most_bytes_each * values.size());
    char* end = text.data() + start;
    for (const double value : values) {
      end = write_number(end, value);
      *end++ = ',';
    }
    text.resize(end - text.data() - (values.empty() ? 0 : 1));
    close(']');
  }

  std::string text;

 private:
  static std::size_t most_bytes(std::string_view json) { return json.size(); }
  static std::size_t most_bytes(std::int64_t) { return sizeof "-9223372036854775808"; }
  static std::size_t most_bytes(Quoted value) { return 6 * value.text.size() + sizeof "null"; }

  static char* write(char* out, std::string_view json) {
    std::memcpy(out, json.data(), json.size());
    return out + json.size();
  }
  static char* write(char* out, std::int64_t number) {
    return std::to_chars(out, out + most_bytes(number), number).ptr;
  }
  static char* write(char* out, Quoted value) {
    if (value.is_null) return write(out, "null");
    if (!is_plain_text(value.text)) return write(out, to_text(value.text));
    *out = '"';
    out = write(out + 1, value.text);
    *out = '"';
    return out + 1;
  }

  /// As two integers, which print several times faster than a double does.
  static char* write_number(char* out, double value) {
    if (!std::isfinite(value)) return std::copy_n("null", 4, out);
    if ((value != 0 && value < 1e-3) || value >= 1e12) return fmt::format_to(out, "{}", value);
    static constexpr auto triples = [] {
      std::array<char, 3000> digits{};
      for (std::size_t number = 0; number < 1000; ++number) {
        digits[3 * number] = static_cast<char>('0' + number / 100);
        digits[3 * number + 1] = static_cast<char>('0' + number / 10 % 10);
        digits[3 * number + 2] = static_cast<char>('0' + number % 10);
      }
      return digits;
    }();
    const std::int64_t millionths = std::llrint(value * 1e6);
    const std::int64_t decimals = millionths % 1'000'000;
    out = std::to_chars(out, out + 13, millionths / 1'000'000).ptr;
    if (decimals == 0) return out;
    *out++ = '.';
    out = std::copy_n(&triples[3 * (decimals / 1000)], 3, out);
    out = std::copy_n(&triples[3 * (decimals % 1000)], 3, out);
    while (out[-1] == '0') --out;
    return out;
  }

  void separate() {
    if (!text.empty() && text.back() != '[' && text.back() != '{' && text.back() != ':')
      text += ',';
  }
};

}  // namespace perfd::http
