#include "perfd/git/harness.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include "perfd/formats/config_file.hpp"
#include "perfd/formats/repository_path.hpp"
#include "perfd/git/checkout.hpp"
#include "perfd/process/wrap/scratch_folder.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

Overlay blaming_harness(const std::string& origin, const std::function<void(Overlay&)>& fill) {
  try {
    Overlay overlay;
    fill(overlay);
    return overlay;
  } catch (const Cancelled&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw Error{"the harness of {} cannot be used: {}; see `harness` and `input` in its perf.toml",
                origin, error.what()};
  }
}

}  // namespace

std::string revision_name(const Revision& revision) {
  return revision ? short_hash(*revision) : "the working tree";
}

std::optional<Harness> Harness::of(const Repository& repository, const Revision& revision) {
  std::optional<Harness> harness;
  if (!revision) {
    harness = of_folder(repository.root());
  } else if (std::optional<Config> config = config_at(repository, *revision)) {
    harness = Harness{std::move(*config), {}, {}};
  }
  if (!harness) return std::nullopt;
  harness->origin_ = revision_name(revision);
  harness->repository_ = repository;
  harness->revision_ = revision;
  return harness;
}

std::optional<Harness> Harness::of_folder(const fs::path& folder) {
  if (!fs::exists(folder / config_file_name)) return std::nullopt;
  const fs::path path = fs::canonical(folder);
  return Harness{load_config(folder), abridged(path.string(), 200), path};
}

void Harness::complete_from(const Config& later) {
  optional_paths_ = later.harness;
  files_ = std::make_shared<std::optional<Overlay>>();
}

const Overlay& Harness::files() const {
  if (!*files_) *files_ = read_files();
  return **files_;
}

Overlay Harness::read_files() const {
  return blaming_harness(origin_, [&](Overlay& overlay) {
    const std::vector<std::string> listed = harness_paths(config_);
    std::vector<std::string> wanted = listed;
    wanted.insert(wanted.end(), optional_paths_.begin(), optional_paths_.end());
    const auto read_from = [&](const fs::path& root) {
      for (const std::string& path : listed) overlay.add(root, path);
      for (const std::string& path : optional_paths_) {
        if (fs::exists(root / path)) overlay.add(root, path);
      }
    };
    if (!revision_ || wanted.empty()) return read_from(folder_);
    // By way of a checkout, for the sake of Git LFS and of submodules.
    const ScratchFolder scratch{fs::temp_directory_path()};
    check_out_part(*repository_, *revision_, wanted, scratch.path());
    read_from(scratch.path());
  });
}

Overlay Harness::ignored_files() const {
  return blaming_harness(origin_, [&](Overlay& overlay) {
    const std::vector<std::string> paths = harness_paths(config_);
    if (revision_ || paths.empty()) return;
    std::vector<std::string> query{"ls-files",           "-z", "--others", "--ignored",
                                   "--exclude-standard", "--"};
    for (const std::string& path : paths) query.push_back(":(literal)" + path);
    for (const std::string& path : split_records(repository_.value().git(query), '\0'))
      overlay.add(folder_, repository_path(path));
  });
}

Config Harness::config_for_other_folder() const {
  Config config = config_;
  for (WrappedScene& scene : std::views::values(config.scenes)) {
    if (!scene.input.empty()) scene.input = folder_ / scene.input;
  }
  return config;
}

std::vector<std::string> harness_paths(const Config& config) {
  std::vector<std::string> paths = config.harness;
  for (const WrappedScene& scene : std::views::values(config.scenes)) {
    // An absolute path names the same file from any checkout.
    if (!scene.input.empty() && !scene.input.starts_with('/'))
      paths.push_back(repository_path(scene.input));
  }
  return paths;
}

bool play_alike(const Harness& one, const Harness& other) {
  const auto commands = [](const Config& config) {
    return std::tie(config.build, config.run, config.scenes);
  };
  try {
    return commands(one.config()) == commands(other.config()) && one.files() == other.files();
  } catch (const Error&) {
    return false;
  }
}

std::optional<Config> config_at(const Repository& repository, const std::string& commit) {
  const std::optional<std::string> text = repository.read_file(commit, config_file_name);
  if (!text) return std::nullopt;
  return parse_config(*text, fmt::format("{}:{}", short_hash(commit), config_file_name));
}

}  // namespace perfd
