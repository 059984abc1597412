#include <cstddef>
#include <cstdint>

#include "perfd/formats/environment.hpp"
#include "tests/fuzz/readers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer chose the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count) {
  static const std::string reader = perfd::environment_variable("PERFD_READER");
  perfd::fuzz::feed(reader, {reinterpret_cast<const char*>(bytes), count});
  return 0;
}
