#include "perfctl/live_comparison.hpp"

#include "perfctl/console.hpp"
#include "perfctl/report_output.hpp"
#include "perfctl/shard_file.hpp"
#include "perfd/driver/measure.hpp"
#include "perfd/explain/compare.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/config_edits.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

/// One side: a revision to build, or a folder to run as it is.
class SideSource {
 public:
  SideSource(Project& project, Revision revision)
      : project_{&project},
        revision_{std::move(revision)},
        config_{project.find_config(revision_)} {}

  explicit SideSource(const fs::path& directory) : directory_{directory} {
    if (!fs::is_directory(directory)) throw Error{"{} is not a folder", directory.string()};
    if (fs::exists(directory / config_file_name)) config_ = load_config(directory);
  }

  const std::optional<Config>& own_config() const { return config_; }

  Build build(const Config& fallback, const std::string& role, const Monitor& monitor) const {
    const Config& config = config_ ? *config_ : fallback;
    if (project_ != nullptr) return project_->build(revision_, config, role, monitor);
    return build_in_place(directory_, config, fmt::format("{} ({})", role, directory_.string()));
  }

  bool is_folder() const { return project_ == nullptr; }
  /// Adds the words that name this side: after `flag` if there is one. The working tree needs none.
  void add_words(std::vector<std::string>& words, const std::string& flag) const {
    if (!is_folder() && !revision_) return;
    if (!flag.empty()) words.push_back(is_folder() ? flag + "-dir" : flag);
    words.push_back(is_folder() ? directory_.string() : short_hash(*revision_));
  }

 private:
  Project* project_ = nullptr;
  Revision revision_;
  fs::path directory_;
  std::optional<Config> config_;
};

Revision base_revision(const Project& project, const CompareOptions& options) {
  if (!options.base.name.empty()) return project.resolve(options.base.name);
  const std::string head = project.resolve(options.head.name).value_or("HEAD");
  return project.repository().merge_base_with_default_branch(head);
}

}  // namespace

Exit compare_live(const CompareOptions& options) {
  // Two folders need no git.
  std::optional<Project> project;
  if (options.base.directory.empty() || options.head.directory.empty()) project.emplace();
  const SideSource base = options.base.directory.empty()
                              ? SideSource{*project, base_revision(*project, options)}
                              : SideSource{options.base.directory};
  const SideSource head = options.head.directory.empty()
                              ? SideSource{*project, project->resolve(options.head.name)}
                              : SideSource{options.head.directory};

  const std::optional<Config>& own = base.own_config() ? base.own_config() : head.own_config();
  const Config written = own ? *own : load_config(config_folder());
  const Config judge = options.selection.adapt(written);
  Suite suite = options.selection.apply_to(judge);
  if (!options.shard.empty()) suite.shard = parse_shard(options.shard);
  prepare_report_output(options);

  const Testbed testbed = console_testbed();
  const Build base_build = base.build(judge, "the base", testbed.monitor);
  const Build head_build = head.build(judge, "the head", testbed.monitor);
  const RunPair runs =
      measure_until_decided(base_build, head_build, {judge, suite, options.rule}, testbed);

  std::vector<std::string> warnings;
  if (base_build.directory == head_build.directory) {
    warnings.emplace_back("the base and the head are the same build");
  }
  if (!base.own_config()) warnings.emplace_back("the base has no perf.toml, so the head's judged");
  const Config proposed =
      head.own_config().value_or(options.head.directory.empty() ? Config{} : written);
  if (base.own_config()) {
    std::ranges::move(warn_of_edits(written, proposed, suite.name), std::back_inserter(warnings));
  }

  // Only gate can name a folder on one side and a revision on the other.
  const bool by_flags = base.is_folder() || head.is_folder();
  std::vector<std::string> sides{by_flags ? "gate" : "diff"};
  base.add_words(sides, by_flags ? "--base" : "");
  head.add_words(sides, by_flags ? "--head" : "");

  Report report{runs.base, runs.head, compare(runs.base, runs.head, judge.budgets)};
  std::ranges::copy(warnings, std::back_inserter(report.comparison.warnings));
  const Exit status = output_report(std::move(report), sides, options);
  if (options.shard.empty()) return status;
  // Last, so that a shard that was cut short has none.
  const GateTerms terms{.base = GateTerms::Side::of(runs.base),
                        .head = GateTerms::Side::of(runs.head),
                        .config = written.text,
                        .config_origin = written.origin,
                        .selection = options.selection,
                        .whole_rounds = options.rule.whole_rounds,
                        .shards = suite.shard.of};
  write_shard_file(options.save, {.terms = terms,
                                  .number = suite.shard.number,
                                  .has_base = !runs.base.cases.empty(),
                                  .has_head = !runs.head.cases.empty(),
                                  .sides = sides,
                                  .warnings = warnings});
  return status;
}

}  // namespace perfd::cli
