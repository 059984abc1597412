// A command line, as plain values. Only command_line.cpp pays for compiling its parser.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "perfd/support/clock.hpp"

namespace perfd::cli {

enum class Exit { pass = 0, budget_broken = 1, could_not_run = 2, inconclusive = 3 };

/// A value that is one of a few words.
struct Choice {
  std::vector<std::string> words;
  std::function<void(std::size_t index)> choose;
};

/// An option such as `-o,--output`, or an argument such as `FILE`.
struct Flag {
  std::string name;
  /// Where its value goes. What is there beforehand is the default.
  std::variant<bool*, int*, std::int64_t*, std::size_t*, double*, Seconds*, std::string*,
               std::vector<int>*, std::vector<std::string>*, Choice>
      target;
  std::string help;
  /// What the help calls the value. One that ends in `,...` is split at commas.
  std::string value;
  /// The least and the most.
  std::optional<std::pair<int, int>> range;
  bool required = false;
  /// Each may name an earlier flag.
  std::string excludes, needs;
};
using Flags = std::vector<Flag>;

inline Flags operator+(Flags flags, const Flags& more) {
  flags.insert(flags.end(), more.begin(), more.end());
  return flags;
}

inline Flag required(Flag flag) {
  flag.required = true;
  return flag;
}

struct Subcommand {
  /// One with no help is hidden.
  std::string name, help;
  Flags flags;
  /// Runs once the flags' targets are set.
  std::function<Exit()> action;
  std::vector<std::string> examples;
  std::vector<Subcommand> subcommands;
  /// Its heading in the help.
  std::string group = "Subcommands";
};

/// perfctl itself, with all its commands.
Subcommand define_perfctl();

/// Parses the arguments, and runs the action of the command that they name.
Exit execute(const Subcommand& program, int argc, char** argv);

}  // namespace perfd::cli
