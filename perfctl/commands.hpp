// What each command takes. main.cpp fills these in, so that only it pays for compiling CLI11.
#pragma once

#include <cstddef>
#include <string>

#include "perfctl/selection.hpp"
#include "perfd/runner/lockstep.hpp"

namespace perfd::cli {

enum class Exit { pass = 0, budget_broken = 1, could_not_run = 2, inconclusive = 3 };

enum class Format { text, json, csv };

struct ShowOptions {
  Format format = Format::text;
  bool scopes = false;
};

struct RunOptions {
  /// Empty means the working tree.
  std::string revision;
  Selection selection;
  std::size_t rounds = 5;
  std::string label;
  std::string output;
  bool upload = false;
  ShowOptions show;
};

struct CompareOptions {
  std::string base;
  std::string head;
  Selection selection;
  LockstepOptions lockstep;
  Format format = Format::text;
  bool every_metric = false;
};

Exit run(const RunOptions& options);
Exit show(const std::string& argument, const ShowOptions& options);
Exit diff(const CompareOptions& options);
Exit gate(const CompareOptions& options);

void print_run(const Run& run, const ShowOptions& options);

}  // namespace perfd::cli
