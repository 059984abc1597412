#include "perfd/git/source_edits.hpp"

#include <algorithm>
#include <cstdio>

#include "perfd/formats/file.hpp"
#include "perfd/git/repository.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_source_bytes = std::size_t{64} << 20U;

/// Reads `12,3` or `12`.
void read_line_range(const char* text, int& first, int& count) {
  count = 1;
  std::sscanf(text, "%d,%d", &first, &count);
}

/// Knows only the comments that can be told by how their line starts.
bool is_code(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t\r"), line.size()));
  return !line.empty() && !line.starts_with("//") && !line.starts_with("-- ");
}

std::vector<Hunk> hunks_between(const fs::path& before, const fs::path& after) {
  // Its status is 1 when they differ. Indentation and line endings cost nothing, and are no edit.
  const Outcome outcome = run_command(
      {{"git", "diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color", "--text",
        "--unified=0", "--inter-hunk-context=0", "--ignore-space-change", "--", before, after}},
      Seconds{10}, Output::is_result);
  std::vector<Hunk> hunks;
  for (const std::string& line : split_records(outcome.output, '\n')) {
    if (!hunks.empty() && (line.starts_with('+') || line.starts_with('-')))
      hunks.back().edits_code |= is_code(std::string_view{line}.substr(1));
    if (!line.starts_with("@@ -")) continue;
    Hunk& hunk = hunks.emplace_back(Hunk{.edits_code = false});
    read_line_range(&line[line.find('-') + 1], hunk.base_first, hunk.base_count);
    read_line_range(&line[line.find('+') + 1], hunk.head_first, hunk.head_count);
  }
  return hunks;
}

/// Nothing unless git knows the base, from where the head is.
std::vector<std::string> files_changed(const Build& base, const Build& head) {
  const Repository repository{head.directory};
  if (base.dirty || base.commit.empty() || !repository.find_commit(base.commit)) return {};
  return split_records(
      repository.git({"diff", "--name-only", "--relative", "-z", base.commit, "--"}), '\0');
}

}  // namespace

SourceEdits compare_sources(const Build& base, const Build& head,
                            const std::set<std::string>& files) {
  SourceEdits edits;
  const auto has_sources = [&](const Build& build) {
    return std::ranges::any_of(files, [&](auto& file) { return exists(build.directory / file); });
  };
  edits.is_known = has_sources(base) && has_sources(head);
  if (!edits.is_known || base.directory == head.directory) return edits;
  const auto is_harness = [&](const std::string& file) {
    return base.overlay.contains(file) || head.overlay.contains(file);
  };
  for (const std::string& file : files) {
    const fs::path before = base.directory / file, after = head.directory / file;
    if (is_harness(file) || !is_regular_file(after) || file_size(after) > max_source_bytes)
      continue;
    std::string text = read_file(after, max_source_bytes);
    const bool is_new = !is_regular_file(before);
    if (!is_new && file_size(before) == text.size() && read_file(before, text.size()) == text)
      continue;
    edits.files[file] = {hunks_between(is_new ? "/dev/null" : canonical(before), canonical(after)),
                         std::move(text)};
  }
  edits.changed_files = files_changed(base, head);
  std::erase_if(edits.changed_files, is_harness);
  if (edits.changed_files.empty()) {
    for (const auto& [file, edit] : edits.files) edits.changed_files.push_back(file);
  }
  return edits;
}

}  // namespace perfd
