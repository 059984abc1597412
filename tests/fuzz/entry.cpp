// What libFuzzer calls. PERFD_READER names the reader.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>

#include <nlohmann/json.hpp>

#include "perfd/formats/environment.hpp"
#include "perfd/formats/json.hpp"
#include "tests/fuzz/readers.hpp"

namespace perfd::fuzz {
namespace {

void list_values(Json& value, std::vector<Json*>& values) {
  values.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& child : value) list_values(child, values);
}

/// A changed byte seldom leaves JSON valid, and so seldom gets past the parser. This changes a
/// value.
void mutate(Json& document, std::minstd_rand& random) {
  static const Json awkward = Json::parse(R"([0, -0.0, -1, 1, 2.0, 0.5, 1e15, 1e-300, 5e-324, 1e308,
    2147483647, 18446744073709551615, null, true, false, "", "/", "a//b", "1x1", "16384x16384",
    "99999x1", "\u0000", "é<&|\n", "frame_ms", "update_ms", [], {}, [0], [0, 0], [1e15, 0]])");
  std::vector<Json*> values;
  list_values(document, values);
  Json& target = *values[random() % values.size()];
  const Json other =
      random() % 2 == 0 ? awkward[random() % awkward.size()] : *values[random() % values.size()];
  const auto choice = random() % 4;
  if (choice == 0 || !target.is_structured() || target.empty()) {
    target = other;
    return;
  }
  const auto child = std::next(target.begin(), static_cast<int>(random() % target.size()));
  Json copy = *child;
  if (choice != 1) target.erase(child);
  if (choice == 2) return;
  if (target.is_array()) {
    target.insert(target.end(), 1 + random() % 12, copy);
  } else if (other.is_string()) {
    target[other.get<std::string>()] = std::move(copy);
  }
}

}  // namespace
}  // namespace perfd::fuzz

// NOLINTBEGIN(readability-identifier-naming): libFuzzer chose the names.
extern "C" {

std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t count, std::size_t room);

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t count, std::size_t room,
                                    unsigned seed) {
  std::minstd_rand random{seed};
  std::uint8_t* const start = std::find(bytes, bytes + count, '{');
  perfd::Json document = perfd::Json::parse(start, bytes + count, nullptr, false);
  if (document.is_discarded() || random() % 3 == 0) return LLVMFuzzerMutate(bytes, count, room);
  perfd::fuzz::mutate(document, random);
  const std::string text = perfd::to_text(document).substr(0, bytes + room - start);
  return std::ranges::copy(text, start).out - bytes;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  static const std::string reader = perfd::environment_variable("PERFD_READER");
  perfd::fuzz::feed(reader, {reinterpret_cast<const char*>(bytes), count});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)
