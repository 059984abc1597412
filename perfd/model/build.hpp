#pragma once

#include <filesystem>
#include <memory>
#include <set>
#include <string>

#include "perfd/model/config.hpp"

namespace perfd {

/// A game that is ready to run.
struct Build {
  /// What messages call it: `the base (1a2b3c4d5e)`, `the working tree`.
  std::string name;
  std::filesystem::path directory;
  /// Says how to build and run it. A comparison takes its suite and budgets from the base.
  Config config;
  std::string commit;
  bool dirty = false;
  /// Keeps other processes out of the checkout.
  std::shared_ptr<const void> lease;
  /// If it has no perf.toml, whose it has borrowed: `the working tree`, `1a2b3c4d5e`.
  std::string harness_from;
  /// The files that were laid over its commit, from the root of the checkout.
  std::set<std::string> overlay;
};

/// The last line of the error of a build that fails under a borrowed perf.toml. Empty for others.
std::string advice_on_failure(const Build& build);

}  // namespace perfd
