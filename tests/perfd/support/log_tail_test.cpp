#include "perfd/support/log_tail.hpp"

#include <fmt/core.h>

#include "tests/support/checks.hpp"

namespace perfd {
namespace {

LogTail log_of(std::string_view text) {
  LogTail log;
  log.append(text);
  return log;
}

TEST(LogTail, LosesEscapeSequencesWhereverAReadEnds) {
  const std::string_view text =
      "\033[01;31m\033[Kred\033(B\033[m \033]8;;https://example.com\033\\link\033]8;;\a é\n"
      "\033]0;never ended\nnext";
  for (std::size_t end = 0; end <= text.size(); ++end) {
    LogTail log = log_of(text.substr(0, end));
    log.append(text.substr(end));
    ASSERT_EQ(log.text, "red link é\n\nnext") << end;
  }
}

TEST(LogTail, FindsTheFirstRealError) {
  const std::string harmless =
      "cc -Werror -c error.c\na.c:1:2: warning: unused\n  1 | puts(\"%s: error: \");\n";
  const std::string step = "make[2]: *** [Makefile:2: a.o] Error 1";
  for (const std::string error :
       {"a.cpp:1:2: error: no fog", "a.c:1:10: fatal error: fog.h: No such file or directory",
        "a.cpp:(.text+0x5): undefined reference to `fog()'", "/usr/bin/ld: cannot find -lfog",
        "error[E0425]: cannot find value `fog`", "a.cpp(3): error C2065: 'fog': undeclared"}) {
    EXPECT_EQ(
        log_of(fmt::format("{}{}\n{}\nb.c:1:2: error: later\n", harmless, step, error)).error(),
        error);
  }
  EXPECT_EQ(log_of("CMake Error at CMakeLists.txt:3 (message):\n  No fog\n\n-- Incomplete").error(),
            "CMake Error at CMakeLists.txt:3 (message): No fog");
  EXPECT_EQ(log_of(harmless + step + "\nmake: Leaving").reason(), ": " + step);
  EXPECT_EQ(log_of(harmless + "  out of fog\r\n\n").reason(), "; its log ends: out of fog");
  EXPECT_EQ(log_of("\n").reason(), "");
}

TEST(LogTail, ShowsAnErrorThatItNoLongerKeeps) {
  LogTail log = log_of("In file included from a.c:\na.h:1:2: error: no fog\n");
  while (log.skipped_bytes == 0) log.append("note: a candidate that does not fit either\n");
  log.append("the end\n");
  EXPECT_EQ(log.error(), "a.h:1:2: error: no fog");
  EXPECT_TRUE(contains(log.excerpt(), "from a.c:\n  | a.h:1:2: error: no fog\n  | note"));
  EXPECT_TRUE(contains(log.excerpt(), "\n  ...\n"));
  EXPECT_TRUE(log.excerpt().ends_with("| the end"));
}

}  // namespace
}  // namespace perfd
