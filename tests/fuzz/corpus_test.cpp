// The fuzzer's seeds, and each input that has ever broken a reader.
#include <filesystem>

#include <gtest/gtest.h>

#include "perfd/formats/file.hpp"
#include "tests/fuzz/readers.hpp"

namespace perfd::fuzz {
namespace {

TEST(Corpus, EachInputIsTakenOrElseRefusedAsItsNameSays) {
  namespace fs = std::filesystem;
  int inputs = 0;
  for (const fs::path& reader : fs::directory_iterator{PROJECT_ROOT "/tests/fuzz/corpus"}) {
    for (const fs::path& input : fs::directory_iterator{reader}) {
      SCOPED_TRACE(input);
      EXPECT_EQ(feed(reader.filename().string(), read_file(input, std::size_t{1} << 20U)),
                !input.filename().string().starts_with("refused-"));
      ++inputs;
    }
  }
  EXPECT_GT(inputs, 0);
}

}  // namespace
}  // namespace perfd::fuzz
