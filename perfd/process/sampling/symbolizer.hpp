#pragma once

#include <map>
#include <set>
#include <string>

#include "perfd/driver/source_finder.hpp"
#include "perfd/process/sampling/debug_info.hpp"
#include "perfd/process/sampling/unwind.hpp"

namespace perfd::sampling {

/// Names one build's code, and tells the game's own from the libraries'.
class Symbolizer {
 public:
  Symbolizer(const std::filesystem::path& root, StackTable& table)
      : sources_{root}, table_{table} {}

  /// Outermost first, with inlined functions. Of a run of library calls it keeps only the first,
  /// which is the one that the game's programmer wrote, and then the libraries that it led to.
  Stack name(const Backtrace& trace);
  /// What the modules that took most of the samples lack, and what would give it to them.
  std::string advice() const;

 private:
  /// Null for a module that is not the game's own.
  DebugInfo* debug_info_of(Module* module);
  std::vector<StackFrame> describe(const CodePlace& place);
  /// What lies between a call in the game and the place where the stack goes on. A function that
  /// ends by jumping to another has left no frame, and a library's inner functions have no names.
  std::vector<StackFrame> describe_callee(const CodePlace& call, const CodePlace& next);
  const Stack& frames_at(const CodePlace& place, const CodePlace* next);

  SourceFinder sources_;
  StackTable& table_;
  std::map<const Module*, DebugInfo> debug_info_;
  /// By a place and the next on the stack, which is no place if there is none.
  std::map<std::pair<CodePlace, CodePlace>, Stack> known_;
  /// How many samples ended in each of the game's own modules, or went on from there to a library.
  std::map<Module*, std::size_t> samples_;
  std::size_t all_samples_ = 0;
};

}  // namespace perfd::sampling
