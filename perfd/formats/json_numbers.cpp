#include "perfd/formats/json_numbers.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <utility>

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/support/error.hpp"

namespace perfd {
namespace {

/// The most digits that a double always holds exactly, and that 64 bits do.
constexpr std::ptrdiff_t digits_in_a_double = 15, digits_in_a_word = 19;

template <typename Number>
constexpr auto powers_of_ten = [] {
  std::array<Number, digits_in_a_word> powers{1};
  for (std::size_t index = 1; index < powers.size(); ++index)
    powers[index] = 10 * powers[index - 1];
  return powers;
}();

[[noreturn]] void refuse_number() {
  throw Error{"a number was expected"};
}

/// Appends them to `digits`, and returns how many there were.
inline std::ptrdiff_t read_digits(const char*& next, std::uint64_t& digits) {
  const char* const first = next;
  for (; *next >= '0' && *next <= '9'; ++next) digits = 10 * digits + (*next - '0');
  if (next == first) refuse_number();
  return next - first;
}

/// Rounded correctly: the quotient is scaled to over 60 bits, and its last tells of a remainder.
double divide_exactly(std::uint64_t dividend, std::uint64_t divisor) {
  __extension__ using Wide = unsigned __int128;
  const int shift = std::countl_zero(dividend) + 63 - std::countl_zero(divisor);
  const Wide scaled = Wide{dividend} << shift;
  // Halved, since converting an unsigned number takes a branch that cannot be foreseen.
  const std::uint64_t half = static_cast<std::uint64_t>(scaled / divisor) / 2;
  const std::uint64_t inexact = Wide{2} * half * divisor != scaled ? 1 : 0;
  const auto scale = std::bit_cast<double>(static_cast<std::uint64_t>(1024 - shift) << 52U);
  return static_cast<double>(static_cast<std::int64_t>(half | inexact)) * scale;
}

double convert_slowly(const char* first, const char* end) {
  double value = 0;
  if (std::from_chars(first, end, value).ec == std::errc{}) return value;
  // Too small for a double is zero, and too large is an error.
  return parse_json({first, end}).get<double>();
}

[[gnu::always_inline]] inline double read_number(const char*& next) {
  const char* const first = next;
  const bool is_negative = *next == '-';
  if (is_negative) ++next;
  std::uint64_t digits = 0;
  const std::ptrdiff_t whole = read_digits(next, digits);
  if (whole > 1 && next[-whole] == '0') refuse_number();
  const std::ptrdiff_t decimals = *next == '.' ? read_digits(++next, digits) : 0;

  if (*next == 'e' || *next == 'E') {
    next += next[1] == '+' || next[1] == '-' ? 2 : 1;
    read_digits(next, digits);
    return convert_slowly(first, next);
  }
  if (whole + decimals > digits_in_a_word) return convert_slowly(first, next);
  double value = 0;
  if (whole + decimals > digits_in_a_double) {
    value = divide_exactly(digits, powers_of_ten<std::uint64_t>[decimals]);
  } else if (const auto exact = static_cast<std::int64_t>(digits); decimals > 0) {
    value = static_cast<double>(exact) / powers_of_ten<double>[decimals];
  } else {
    // As a whole number, -0 has no sign.
    return static_cast<double>(is_negative ? -exact : exact);
  }
  return is_negative ? -value : value;
}

/// An indented file has more spaces than digits.
inline void skip_blanks(const char*& next, const char* end) {
  while (is_json_blank(*next)) {
    ++next;
    while (end - next >= 4 && std::memcmp(next, "    ", 4) == 0) next += 4;
  }
}

}  // namespace

double read_json_number(const char*& next) {
  return read_number(next);
}

void read_json_numbers(std::string_view array, const BlockVisitor& visit) {
  // The last bracket stops every loop, so none needs to look out for the end.
  assert(array.starts_with('[') && array.ends_with(']'));
  std::array<double, 512> block;
  std::size_t count = 0;
  const char* next = array.data();
  do {
    if (count == block.size()) visit({block.data(), std::exchange(count, 0)});
    skip_blanks(++next, &array.back());
    block[count++] = read_number(next);
    skip_blanks(next, &array.back());
  } while (*next == ',');
  if (next != &array.back()) refuse_number();
  visit({block.data(), count});
}

std::size_t count_json_numbers(std::string_view array) {
  // The compiler looks at many letters at once only if it knows how many there will be.
  constexpr std::size_t stride = 64;
  std::size_t commas = 0;
  for (; array.size() >= stride; array.remove_prefix(stride)) {
    std::uint8_t in_stride = 0;
    for (std::size_t index = 0; index < stride; ++index) in_stride += array[index] == ',' ? 1 : 0;
    commas += in_stride;
  }
  return commas + std::ranges::count(array, ',') + 1;
}

}  // namespace perfd
