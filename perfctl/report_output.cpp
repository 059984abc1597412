#include "perfctl/report_output.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/image_files.hpp"
#include "perfctl/next_command.hpp"
#include "perfctl/project.hpp"
#include "perfctl/shard_file.hpp"
#include "perfd/formats/environment.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/report/flame_page.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* flame_graph_name = "profile.html";

std::string render(const Report& report, Format format, bool every_metric) {
  if (format == Format::json) return to_page(verdict_json(report));
  if (format == Format::csv) return verdict_csv(report.comparison);
  if (format == Format::markdown) return verdict_markdown(report);
  if (format == Format::junit) return verdict_junit(report);
  return verdict_text(report, every_metric, painter());
}

void write_images(Report& report, const CompareOptions& options) {
  std::set<std::string> taken;
  for (const Divergence& divergence : report.comparison.divergences) {
    if (!divergence.changed_pixels) continue;
    const Case& subject = divergence.subject;
    const CaseRecord &before = report.base.cases.at(subject),
                     &after = report.head.cases.at(subject);
    const fs::path folder = options.save.empty() ? usual_image_folder() : fs::path{options.save};
    const std::string& stem = report.images[subject] = folder / file_name_of(subject, taken);
    write_image_files(stem, image_suffixes, before.picture, after.picture);
    if (!divergence.first_frame || before.parting->picture.empty() ||
        after.parting->picture.empty())
      continue;
    report.first_images[subject] = stem + "-parting";
    write_image_files(report.first_images[subject], image_suffixes, before.parting->picture,
                      after.parting->picture);
  }
}

void save(const Report& report, const fs::path& folder) {
  for (const auto& [name, run] :
       {std::pair{"base.run.json", &report.base}, {"head.run.json", &report.head}}) {
    fs::remove(folder / name);
    if (!run->cases.empty()) write_file(folder / name, serialize_run(*run));
  }
  for (const auto& [name, format] : {std::pair{"report.json", Format::json},
                                     {"report.csv", Format::csv},
                                     {"report.md", Format::markdown},
                                     {"junit.xml", Format::junit}}) {
    write_file(folder / name, render(report, format, false));
  }
}

}  // namespace

void prepare_report_output(const CompareOptions& options) {
  if (options.save.empty()) return;
  std::error_code error;
  fs::create_directories(options.save, error);
  if (error) throw Error{"cannot make the folder {}: {}", options.save, error.message()};
  for (const char* stale : {shard_file_name, flame_graph_name, "base.folded", "head.folded"})
    fs::remove(fs::path{options.save} / stale);
}

fs::path save_profile(const Profile& profile, const fs::path& folder) {
  if (profile.paired) write_file(folder / "base.folded", folded_stacks(profile, ProfileSide::base));
  write_file(folder / "head.folded", folded_stacks(profile, ProfileSide::head));
  write_file(folder / flame_graph_name, flame_page(profile));
  return folder / flame_graph_name;
}

Exit output_report(Report report, const std::vector<std::string>& sides,
                   const CompareOptions& options) {
  const Verdict verdict = report.comparison.verdict;
  if (verdict != Verdict::pass) report.accepted = options.accept;
  suggest_next_command(report, sides, options);
  write_images(report, options);
  const std::optional<Profile>& profile = report.comparison.profile;
  if (profile && !profile->tree.empty() && !options.save.empty())
    report.flame_graph = save_profile(*profile, options.save);
  print_result(render(report, options.format, options.every_metric));
  if (!options.save.empty()) save(report, options.save);
  // The runner reads both outputs, and this one is no part of the result. A shard has no verdict.
  if (environment_variable("GITHUB_ACTIONS") == "true" && options.shard.empty()) {
    for (const std::string& command : split_records(verdict_annotations(report), '\n'))
      print_note(command);
  }

  if (verdict == Verdict::pass) return Exit::pass;
  if (!report.accepted.empty()) {
    print_note("Accepted: " + report.accepted);
    return Exit::pass;
  }
  return verdict == Verdict::fail ? Exit::budget_broken : options.on_inconclusive;
}

}  // namespace perfd::cli
