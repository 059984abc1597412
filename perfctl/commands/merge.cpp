#include <algorithm>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfctl/report_output.hpp"
#include "perfctl/shard_file.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/model/summary.hpp"

namespace perfd::cli {
namespace {

struct SavedShard {
  std::filesystem::path folder;
  ShardFile file;

  Run run(const char* name) const {
    const std::string path = folder / name;
    Run saved = parse_run(read_file(path, max_run_file_bytes), path);
    if (saved.shard.number != file.number || saved.shard.of != file.terms.shards)
      throw Error{"{} is not of shard {}/{}", path, file.number, file.terms.shards};
    return saved;
  }

  std::optional<Profile> profile() const {
    const std::filesystem::path path = folder / "report.json";
    try {
      return parse_json(read_file(path, max_run_file_bytes))
          .value("profile", std::optional<Profile>{});
    } catch (const std::exception&) {
      // The verdict does not need it.
      return std::nullopt;
    }
  }
};

/// A lost shard must not pass for one that found nothing.
std::map<int, SavedShard> read_whole_set(const std::vector<std::string>& folders) {
  const GateTerms terms = read_shard_file(folders.front()).terms;
  std::map<int, SavedShard> shards;
  for (const std::string& folder : folders) {
    const ShardFile file = read_shard_file(folder);
    if (const std::string term = difference_between(terms, file.terms); !term.empty()) {
      throw Error{"{} and {} are not shards of one gate: they differ in {}", folders.front(),
                  folder, term};
    }
    if (const auto [first, is_new] = shards.emplace(file.number, SavedShard{folder, file});
        !is_new) {
      throw Error{"{} and {} are both shard {}/{}", first->second.folder.string(), folder,
                  file.number, terms.shards};
    }
  }
  for (int number = 1; number <= terms.shards; ++number) {
    if (!shards.contains(number)) throw Error{"shard {}/{} is missing", number, terms.shards};
  }
  return shards;
}

Exit merge(const std::vector<std::string>& folders, CompareOptions options) {
  const std::map<int, SavedShard> shards = read_whole_set(folders);
  const ShardFile& first = shards.at(1).file;
  const GateTerms& terms = first.terms;
  Run base{.commit = terms.base.commit}, head{.commit = terms.head.commit};
  std::set<std::string> machines;
  for (const auto& [number, shard] : shards) {
    if (shard.file.has_base) join_shard(base, shard.run("base.run.json"));
    if (!shard.file.has_head) continue;
    Run part = shard.run("head.run.json");
    machines.insert(describe_machine(part));
    join_shard(head, std::move(part));
  }
  // Each case's rounds pair by index, whichever shard played them.
  head.pairing = base.pairing;

  const Config judge = terms.selection.adapt(parse_config(terms.config, terms.config_origin));
  Report report{base, head, compare(base, head, judge.budgets)};
  if (const Change* failure = failure_to_profile(report.comparison.changes)) {
    for (const auto& [number, shard] : shards) {
      const std::optional<Profile> profile = shard.profile();
      if (profile && (!report.comparison.profile || profile->subject == failure->subject))
        attach(profile, report.comparison);
    }
  }
  std::vector<std::string>& warnings = report.comparison.warnings;
  std::ranges::copy(first.warnings, std::back_inserter(warnings));
  const auto is_known = [](const GateTerms::Side& side) {
    return !side.commit.empty() && !side.dirty;
  };
  if (!is_known(terms.base) || !is_known(terms.head))
    warnings.emplace_back(
        "a side is not a commit, so nothing shows that every shard had the same files");
  if (machines.size() > 1) {
    warnings.push_back(fmt::format(
        "the shards ran on different machines, so compare no case's times with another's: \"{}\"",
        fmt::join(machines, "\", \"")));
  }
  options.rule.whole_rounds = terms.whole_rounds;
  prepare_report_output(options);
  return output_report(std::move(report), first.sides, options);
}

}  // namespace

Subcommand define_merge() {
  static std::vector<std::string> folders;
  static CompareOptions options;
  return {"merge",
          "Give one verdict on all the shards of a gate",
          Flags{required({"DIR", &folders, "What each shard saved"})} + report_flags(options),
          [] { return merge(folders, options); },
          {"perfctl gate --head HEAD --shard 1/2 --save shard-1",
           "perfctl gate --head HEAD --shard 2/2 --save shard-2",
           "perfctl merge shard-1 shard-2 --save report"}};
}

}  // namespace perfd::cli
