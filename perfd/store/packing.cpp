#include "perfd/store/packing.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>

#include <fmt/compile.h>
#include <nlohmann/json.hpp>

#include "perfd/formats/frames.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/store/blob.hpp"

namespace perfd {
namespace {

constexpr std::size_t plane_count = sizeof(std::uint64_t);

/// Steps to the unit. With none, the numbers are the bits of the doubles.
constexpr std::int64_t exact_bits = 0;

/// What stands in the text for an array: its numbers are `center` plus the next `count` codes.
struct Placeholder {
  std::size_t count = 0;
  std::int64_t steps = 0;
  std::uint64_t center = 0;
};

bool all_are(const Stream& values, auto holds) {
  bool so_far = true;
  values.read([&](auto block) { so_far = so_far && std::ranges::all_of(block, holds); });
  return so_far;
}

std::int64_t steps_for(const Stream& values, double middle, bool is_time) {
  constexpr double short_time_ms = 0.1;
  constexpr double longest_in_nanoseconds_ms = 1e9;
  // An imported benchmark's iteration may take a few nanoseconds, and its round has one number.
  if (is_time && values.size == 1) return exact_bits;
  if (is_time) {
    const auto fits = [](double value) { return value < longest_in_nanoseconds_ms; };
    return middle < short_time_ms && all_are(values, fits) ? 1'000'000 : 1000;
  }
  return all_are(values, [](double value) { return value == std::trunc(value); }) ? 1 : exact_bits;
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

class Packer {
 public:
  explicit Packer(std::string_view run_file) : rest_{run_file} {}

  /// Cases must come in the order of the text. Their arrays go in that of `for_each_array`.
  void add(const CaseView& view) {
    std::vector<std::pair<std::string_view, Placeholder>> arrays;
    for (const auto& [pace, key] : pace_keys) {
      for (const auto& [frames, channels, scopes] : view.rounds(pace)) {
        for (const SeriesView& one : channels)
          arrays.emplace_back(one.text, encode(one, frames, holds_times(one.name)));
        for (const SeriesView& one : scopes)
          arrays.emplace_back(one.text, encode(one, frames, true));
      }
    }
    std::ranges::sort(arrays, {}, [](const auto& array) { return array.first.data(); });
    for (const auto& [text, placeholder] : arrays) replace(text, placeholder);
  }

  /// A CBOR array of the text and then each plane, as byte strings.
  std::string finish() {
    text_.add(rest_);
    flush_codes();
    constexpr unsigned cbor_array = 0x80, cbor_bytes = 0x5A, cbor_head_bytes = 5;
    std::size_t size = 1 + cbor_head_bytes + text_.finish();
    for (Compressor& plane : planes_) size += cbor_head_bytes + plane.finish();

    std::string packed{static_cast<char>(cbor_array + 1 + plane_count)};
    packed.reserve(size);
    const auto add_field = [&](Compressor& field) {
      packed += static_cast<char>(cbor_bytes);
      for (const unsigned shift : {24, 16, 8, 0})
        packed += static_cast<char>(field.size() >> shift);
      field.move_to(packed);
    };
    add_field(text_);
    std::ranges::for_each(planes_, add_field);
    return packed;
  }

 private:
  Placeholder encode(const SeriesView& series, std::size_t frames, bool is_time) {
    // The numbers are needed up to three times, so those of any usual round are read only once.
    constexpr std::size_t most_held = 100'000;
    const Stream text = stream_of(series, frames);
    if (frames > most_held) return encode(text, is_time);
    const Series held = text.copy();
    return encode({.size = frames, .read = [&](const BlockVisitor& visit) { visit(held); }},
                  is_time);
  }

  Placeholder encode(const Stream& values, bool is_time) {
    const double middle = median_of(values);
    const std::int64_t steps = steps_for(values, middle, is_time);
    const Placeholder form{values.size, steps, to_steps(middle, steps)};
    values.read([&](std::span<const double> block) {
      for (const double value : block) {
        if (waiting_ == codes_.size()) flush_codes();
        codes_[waiting_++] = zigzag(to_steps(value, form.steps) - form.center);
      }
    });
    return form;
  }

  void flush_codes() {
    std::array<char, batch> bytes;
    for (Compressor& plane : planes_) {
      // A whole batch, however few are waiting, as the compiler then does many at once.
      for (std::size_t index = 0; index < batch; ++index) {
        bytes[index] = static_cast<char>(codes_[index]);
        codes_[index] >>= 8U;
      }
      plane.add({bytes.data(), waiting_});
    }
    waiting_ = 0;
  }

  void replace(std::string_view array, const Placeholder& form) {
    text_.add({rest_.begin(), array.begin()});
    rest_ = {array.end(), rest_.end()};
    std::array<char, 64> text;
    text_.add({text.data(), fmt::format_to(text.data(), FMT_COMPILE("[{},{},{}]"), form.count,
                                           form.steps, form.center)});
  }

  static constexpr std::size_t batch = 2048;

  std::string_view rest_;
  Compressor text_;
  std::array<Compressor, plane_count> planes_;
  std::array<std::uint64_t, batch> codes_{};
  std::size_t waiting_ = 0;
};

template <typename Visit>
void for_each_array(Json& run_file, Visit visit) {
  for (Json& entry : run_file["cases"]) {
    for (const auto& [pace, key] : pace_keys) {
      if (!entry.contains(key)) continue;
      for (Json& round : entry[key]) {
        for (Json& array : round["channels"]) visit(array);
        if (!round.contains("scopes")) continue;
        for (Json& array : round["scopes"]) visit(array);
      }
    }
  }
}

std::string decompressed_field(const Json& field) {
  const Json::binary_t& bytes = field.get_binary();
  return decompress(std::string{bytes.begin(), bytes.end()});
}

}  // namespace

std::string pack_run(const RunView& file) {
  Packer packer{file.text()};
  file.for_each_case_in_file_order([&](const CaseView& view) { packer.add(view); });
  return packer.finish();
}

std::string unpack_run(std::string_view packed) {
  const Json fields = Json::from_cbor(packed);
  Json run_file = parse_json(decompressed_field(fields.at(0)));
  std::array<std::string, plane_count> planes;
  std::transform(fields.begin() + 1, fields.end(), planes.begin(), decompressed_field);

  std::size_t next = 0;
  for_each_array(run_file, [&](Json& array) {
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
