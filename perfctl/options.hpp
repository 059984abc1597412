// The options that several commands take, and their flags.
#pragma once

#include "perfctl/subcommand.hpp"
#include "perfd/model/selection.hpp"
#include "perfd/verdict/sequential.hpp"

namespace perfd::cli {

enum class Format { text, json, csv, markdown, junit };

/// Offers the formats up to `last`.
Flag format_flag(Format& format, Format last = Format::json,
                 const char* help = "How to print the result");
/// `status` becomes what an inconclusive verdict is to count as.
Flag inconclusive_flag(Exit& status, const char* help);
Flag rounds_flag(const char* name, std::size_t& rounds, const char* help, int least = 1);
Flag whole_rounds_flag(StoppingRule& rule);
Flags flags_of(StoppingRule& rule);
Flags flags_of(Selection& selection);

/// One side of a comparison, as the command line gives it.
struct SideArguments {
  /// A revision or, for diff, a run. Empty means the command's default.
  std::string name;
  /// A folder with a game that is already built.
  std::string directory;
};

struct CompareOptions {
  SideArguments base, head;
  Selection selection;
  StoppingRule rule;
  Format format = Format::text;
  bool every_metric = false;
  bool no_profile = false;
  std::string accept;
  Exit on_inconclusive = Exit::inconclusive;
  /// A folder for both runs, every form of the report, and the images.
  std::string save;
  /// Such as `2/4`.
  std::string shard;
};

/// Those that say what becomes of the verdict.
Flags report_flags(CompareOptions& options);
Flag no_profile_flag(CompareOptions& options);
/// `base` and `head` are the flags that name each side's revision.
Flags side_flags(CompareOptions& options, const Flag& base, const Flag& head);
/// All but `shard`.
Flags flags_of(CompareOptions& options, const Flag& base, const Flag& head);

}  // namespace perfd::cli
