#include "perfctl/sides.hpp"

#include "perfd/formats/config_file.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;

Revision base_revision(const Project& project, const std::string& base, const std::string& head) {
  if (!base.empty()) return project.resolve(base);
  return project.repository().merge_base_with_default_branch(
      project.resolve(head).value_or("HEAD"));
}

}  // namespace

SideSource::SideSource(Project& project, Revision revision)
    : project_{&project}, revision_{std::move(revision)}, config_{project.find_config(revision_)} {}

SideSource::SideSource(const fs::path& directory) : directory_{directory} {
  if (!fs::is_directory(directory)) throw Error{"{} is not a folder", directory.string()};
  if (fs::exists(directory / config_file_name)) config_ = load_config(directory);
}

Build SideSource::build(const Config& fallback, const std::string& role,
                        const Monitor& monitor) const {
  const Config& config = config_ ? *config_ : fallback;
  if (project_ != nullptr) return project_->build(revision_, config, role, monitor);
  return build_in_place(directory_, config, fmt::format("{} ({})", role, directory_.string()));
}

void SideSource::add_words(std::vector<std::string>& words, const std::string& flag) const {
  if (!is_folder() && !revision_) return;
  if (!flag.empty()) words.push_back(is_folder() ? flag + "-dir" : flag);
  words.push_back(is_folder() ? directory_.string() : short_hash(*revision_));
}

Sides::Sides(const SideArguments& base_arguments, const SideArguments& head_arguments)
    : project_{base_arguments.directory.empty() || head_arguments.directory.empty()
                   ? std::optional<Project>{std::in_place}
                   : std::nullopt},
      base{base_arguments.directory.empty()
               ? SideSource{*project_,
                            base_revision(*project_, base_arguments.name, head_arguments.name)}
               : SideSource{base_arguments.directory}},
      head{head_arguments.directory.empty()
               ? SideSource{*project_, project_->resolve(head_arguments.name)}
               : SideSource{head_arguments.directory}} {}

Config Sides::judging_config() const {
  const std::optional<Config>& own = base.own_config() ? base.own_config() : head.own_config();
  return own ? *own : load_config(config_folder());
}

}  // namespace perfd::cli
