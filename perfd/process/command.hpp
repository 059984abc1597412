#pragma once

#include <string>

#include "perfd/process/process.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {

struct Outcome {
  /// Empty on success, and otherwise such as `exited with status 3`.
  std::string failure;
  std::string output;
  LogTail log;
};

enum class Output { is_result, is_log };

/// Runs a command to its end. Its input must fit in a pipe.
Outcome run_command(Command command, Seconds limit, Output output, std::string_view input = {});

}  // namespace perfd
