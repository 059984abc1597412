#include "perfd/store/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/store/blob.hpp"

namespace perfd {
namespace {

using Planes = std::array<std::string, sizeof(std::uint64_t)>;

/// Steps to the unit. With none, the numbers are the bits of the doubles.
constexpr std::int64_t exact_bits = 0;

template <typename Visit>
void for_each_array(Json& run_file, Visit visit) {
  for (Json& entry : run_file["cases"]) {
    for (const auto& [pace, key] : pace_keys) {
      if (!entry.contains(key)) continue;
      for (Json& round : entry[key]) {
        for (const auto& [name, array] : round["channels"].items()) {
          visit(array, describe_channel(name).measured == Measured::time);
        }
        if (!round.contains("scopes")) continue;
        for (Json& array : round["scopes"]) visit(array, true);
      }
    }
  }
}

std::int64_t steps_for(const Series& values, double middle, bool is_time) {
  constexpr double short_time_ms = 0.1;
  constexpr double longest_in_nanoseconds_ms = 1e9;
  // An imported benchmark's iteration may take a few nanoseconds, and its round has one number.
  if (is_time && values.size() == 1) return exact_bits;
  if (is_time) {
    const bool fits = std::ranges::max(values) < longest_in_nanoseconds_ms;
    return middle < short_time_ms && fits ? 1'000'000 : 1000;
  }
  const auto is_whole = [](double value) { return value == std::trunc(value); };
  return std::ranges::all_of(values, is_whole) ? 1 : exact_bits;
}

std::uint64_t to_steps(double value, std::int64_t steps) {
  return steps == exact_bits ? std::bit_cast<std::uint64_t>(value) : std::llround(value * steps);
}

Json from_steps(std::uint64_t number, std::int64_t steps) {
  if (steps == exact_bits) return std::bit_cast<double>(number);
  const auto whole = static_cast<std::int64_t>(number);
  return whole % steps == 0 ? Json(whole / steps) : Json(static_cast<double>(whole) / steps);
}

/// 0, -1, 1, -2 become 0, 1, 2, 3, so that a small difference has no high bytes.
std::uint64_t zigzag(std::uint64_t difference) {
  return (difference << 1U) ^ (0 - (difference >> 63U));
}

std::uint64_t unzigzag(std::uint64_t code) {
  return (code >> 1U) ^ (0 - (code & 1U));
}

Json compressed_field(std::string_view bytes) {
  const std::string smaller = compress(bytes);
  return Json::binary({smaller.begin(), smaller.end()});
}

std::string decompressed_field(const Json& field) {
  const Json::binary_t& bytes = field.get_binary();
  return decompress(std::string{bytes.begin(), bytes.end()});
}

}  // namespace

std::string pack_run(Json run_file) {
  Planes planes;
  for_each_array(run_file, [&](Json& array, bool is_time) {
    const auto values = array.get<Series>();
    const double middle = median(values);
    const std::int64_t steps = steps_for(values, middle, is_time);
    const std::uint64_t center = to_steps(middle, steps);
    for (const double value : values) {
      std::uint64_t code = zigzag(to_steps(value, steps) - center);
      for (std::string& plane : planes) plane += static_cast<char>(std::exchange(code, code >> 8U));
    }
    array = {values.size(), steps, center};
  });

  Json fields = Json::array({compressed_field(to_text(run_file))});
  for (const std::string& plane : planes) fields.push_back(compressed_field(plane));
  std::string packed;
  Json::to_cbor(fields, packed);
  return packed;
}

std::string unpack_run(std::string_view packed) {
  const Json fields = Json::from_cbor(packed);
  Json run_file = parse_json(decompressed_field(fields.at(0)));
  Planes planes;
  std::transform(fields.begin() + 1, fields.end(), planes.begin(), decompressed_field);

  std::size_t next = 0;
  for_each_array(run_file, [&](Json& array, bool) {
    const auto [count, steps, center] =
        array.get<std::tuple<std::size_t, std::int64_t, std::uint64_t>>();
    array.clear();
    for (const std::size_t end = next + count; next < end; ++next) {
      std::uint64_t code = 0;
      for (auto plane = planes.rbegin(); plane != planes.rend(); ++plane) {
        code = code << 8U | static_cast<unsigned char>(plane->at(next));
      }
      array.push_back(from_steps(center + unzigzag(code), steps));
    }
  });
  return to_text(run_file) + '\n';
}

}  // namespace perfd
