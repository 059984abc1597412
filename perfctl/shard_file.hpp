// What a shard saves beside its runs, so that `merge` needs no checkout, and judges by the base's
// perf.toml as the shards did.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "perfd/model/selection.hpp"

namespace perfd::cli {

constexpr const char* shard_file_name = "shard.json";

/// The same for every shard of a gate.
struct GateTerms {
  struct Side {
    static Side of(const Run& run);

    std::string commit;
    bool dirty = false;
    /// What each shard is dealt depends on them.
    std::vector<std::string> scenes;
  } base, head;
  /// The perf.toml that judges.
  std::string config, config_origin;
  Selection selection;
  bool whole_rounds = false;
  int shards = 1;
};

struct ShardFile {
  GateTerms terms;
  int number = 1;
  /// A side with no cases has no run file.
  bool has_base = false, has_head = false;
  /// As next_command.hpp takes them.
  std::vector<std::string> sides;
  /// Those that the runs alone do not show.
  std::vector<std::string> warnings;
};

void write_shard_file(const std::filesystem::path& folder, const ShardFile& shard);
ShardFile read_shard_file(const std::filesystem::path& folder);
/// The name of a term in which they differ. Empty if there is none.
std::string difference_between(const GateTerms& one, const GateTerms& other);

}  // namespace perfd::cli
