// The difference between two builds' sources.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "perfd/model/stacks.hpp"

namespace perfd {

/// As in a unified diff: where a side has no lines, its `first` is the line before the gap.
struct Hunk {
  int base_first = 0, base_count = 0;
  int head_first = 0, head_count = 0;
  /// As against comments and blank lines alone.
  bool edits_code = true;
};

struct FileEdit {
  /// In order.
  std::vector<Hunk> hunks;
  std::string head_text;

  /// Where a line of the base is now. One that was replaced gives the first of its replacement.
  int line_in_head(int base_line) const;
  /// The first line of the head's function that was edited, or 0.
  int first_edit_in(const StackFrame& frame) const;
};

struct SourceEdits {
  /// False if a build has come without its sources.
  bool is_known = true;
  /// Of the files that were asked about, those that differ.
  std::map<std::string, FileEdit> files;
  /// All that differ, as far as that is known.
  std::vector<std::string> changed_files;
};

}  // namespace perfd
