#include "perfd/model/edits.hpp"

#include <gtest/gtest.h>

namespace perfd {
namespace {

constexpr const char* edited_source = R"(int first(int a = {}) {
  // A brace in a comment: }
  const char* text = "}\"}"; char letter = '}';
  return 1'000; /* } */
}

Grid::Grid()
    : cells_{1},
      width_{2} {
  fill();
}
int last() { return 3; }
)";

int edit_in_function_at(int first_line, Hunk hunk) {
  return FileEdit{{hunk}, edited_source}.first_edit_in({.first_line = first_line});
}

TEST(FileEdit, TouchesOnlyTheFunctionBetweenWhoseBracesItLies) {
  for (int line = 1; line <= 12; ++line) {
    const Hunk one_line{line, 1, line, 1};
    EXPECT_EQ(edit_in_function_at(1, one_line), line <= 5 ? line : 0) << line;
    EXPECT_EQ(edit_in_function_at(7, one_line), line >= 7 && line <= 11 ? line : 0) << line;
    EXPECT_EQ(edit_in_function_at(12, one_line), line == 12 ? line : 0) << line;
  }
}

TEST(FileEdit, ADeletionCountsInsideAFunctionButNotAfterIt) {
  EXPECT_EQ(edit_in_function_at(1, {4, 2, 3, 0}), 3);
  EXPECT_EQ(edit_in_function_at(1, {6, 2, 5, 0}), 0);
  EXPECT_EQ(edit_in_function_at(7, {7, 2, 6, 0}), 0);
}

TEST(FileEdit, AScriptSaysItselfWhereAFunctionEnds) {
  const FileEdit edit{{{9, 1, 9, 1}}, "function f()\n"};
  EXPECT_EQ(edit.first_edit_in({.first_line = 1, .last_line = 9}), 9);
  EXPECT_EQ(edit.first_edit_in({.first_line = 1, .last_line = 8}), 0);
}

TEST(FileEdit, FollowsALineThroughInsertionsAndDeletions) {
  const FileEdit edit{{{2, 0, 3, 4}, {10, 3, 13, 0}, {20, 2, 21, 1}}};
  for (const auto& [base, head] : {std::pair{2, 2}, {3, 7}, {9, 13}, {13, 14}, {21, 21}, {22, 22}})
    EXPECT_EQ(edit.line_in_head(base), head) << base;
}

}  // namespace
}  // namespace perfd
