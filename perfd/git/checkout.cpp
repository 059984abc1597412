#include "perfd/git/checkout.hpp"

#include <algorithm>

#include "perfd/formats/file.hpp"
#include "perfd/formats/repository_path.hpp"
#include "perfd/git/access.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

/// Whatever git-lfs is or is not set up to do, a checkout gets real files or an error. Only
/// `lfs.fetchexclude` and `lfs.fetchinclude` leave pointers in their place.
GitSettings real_lfs_files() {
  return {{"filter.lfs.process", "git-lfs filter-process"},
          {"filter.lfs.required", "true"},
          {"lfs.skipdownloaderrors", "false"}};
}

fs::path git_folder_of(const Repository& repository) {
  return repository.git_line({"rev-parse", "--path-format=absolute", "--git-common-dir"});
}

/// Makes `folder` a repository at `commit`, with no files yet. Unlike `git worktree`, this leaves
/// no trace in the source; unlike `git clone --shared`, it also works for a shallow or partial one.
Repository borrow(const Repository& source, const Repository& home, const std::string& commit,
                  const fs::path& folder) {
  const Repository checkout{folder, source.stop()};
  const fs::path theirs = git_folder_of(source), ours = folder / ".git";
  const fs::path at_home = home.root() == source.root() ? theirs : git_folder_of(home);

  // We hold the only lease, so a lock can only be left over from a run that was killed.
  remove_stale_locks(ours);
  checkout.git({"init", "--quiet", "--template=",
                "--object-format=" + source.git_line({"rev-parse", "--show-object-format"})});
  // Git LFS looks for its files beside these too.
  write_file(ours / "objects/info/alternates",
             fmt::format("{}/objects\n{}/objects\n", theirs.string(), at_home.string()));
  fs::remove(ours / "shallow");
  if (fs::exists(theirs / "shallow")) fs::copy_file(theirs / "shallow", ours / "shallow");
  // Builds often ask `git describe` for a version.
  write_file(ours / "packed-refs",
             source.git({"for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"}));
  write_file(ours / "HEAD", commit + '\n');

  // The home's remotes, credentials and filters apply. What comes after them wins.
  write_file(ours / "overrides",
             "[core]\nbare = false\nhooksPath = /dev/null\nsparseCheckout = false\n"
             "fsmonitor = false\n[submodule]\nrecurse = false\n");
  checkout.git({"config", "--file", ours / "overrides", "lfs.storage", theirs / "lfs"});
  checkout.git({"config", "--replace-all", "include.path", at_home / "config"});
  checkout.git({"config", "--add", "include.path", ours / "overrides"});
  const std::string upstream = upstream_address(home);
  if (checkout.setting("remote.origin.url") != upstream)
    checkout.git({"config", "--file", ours / "overrides", "--", "remote.origin.url", upstream});
  return checkout.with(access_missing_in(checkout, home)).with(real_lfs_files());
}

bool is_working_tree(const fs::path& folder) {
  return fs::exists(folder / ".git");
}

void clone_submodule(const Repository& checkout, const std::string& path) {
  // One that was borrowed for another commit is not git's to update.
  if (fs::is_directory(checkout.root() / path / ".git")) fs::remove_all(checkout.root() / path);
  const Repository parent = checkout.with(access_for_submodules(checkout));
  // The address that git remembers may be the user's choice, so it gives way to the commit's only
  // when it fails. Each round of that reaches one level further down.
  constexpr int most_levels = 3;
  for (int level = 0;; ++level) {
    try {
      parent.git({"submodule", "update", "--init", "--recursive", "--force", "--", path});
      return;
    } catch (const Error&) {
      if (level == most_levels) throw;
      parent.git({"submodule", "sync", "--quiet", "--recursive", "--", path});
    }
  }
}

void check_out_submodules(const Repository& home, const Repository& checkout,
                          std::span<const Repository::Entry> entries) {
  for (const Repository::Entry& entry : entries) {
    if (!entry.is_submodule()) continue;
    // The user's own copy needs no network, and has the commits that they have not pushed.
    const Repository local{home.root() / entry.path, home.stop()};
    if (is_working_tree(local.root()) && local.find_commit(entry.id)) {
      check_out(local, entry.id, checkout.root() / entry.path);
    } else {
      clone_submodule(checkout, entry.path);
    }
  }
}

}  // namespace

void check_out(const Repository& source, const std::string& commit, const fs::path& folder) {
  fs::create_directories(folder);
  // A submodule that git cloned itself has a file here, and cannot borrow.
  if (fs::is_regular_file(folder / ".git")) fs::remove(folder / ".git");
  const Repository home = home_of(source), checkout = borrow(source, home, commit, folder);
  checkout.git({"reset", "--quiet", "--hard"});
  checkout.git({"clean", "--quiet", "-ffd"});
  check_out_submodules(home, checkout, checkout.entries_of(commit));
}

void check_out_part(const Repository& source, const std::string& commit,
                    std::span<const std::string> paths, const fs::path& folder) {
  const Repository home = home_of(source), checkout = borrow(source, home, commit, folder);
  // All of it, for the sake of .gitattributes and .gitmodules.
  checkout.git({"read-tree", commit});
  const std::vector<Repository::Entry> entries = checkout.entries_of(commit, paths);
  if (entries.empty()) return;
  std::vector<std::string> command{"checkout", "--quiet", "--"};
  // Git refuses a path that names nothing of its own, so each goes only as far as its entry.
  for (const std::string& path : paths) {
    const auto entry = std::ranges::find_if(
        entries, [&](const Repository::Entry& one) { return paths_overlap(one.path, path); });
    if (entry != entries.end())
      command.push_back(":(literal)" + path.substr(0, entry->path.size()));
  }
  checkout.git(command);
  check_out_submodules(home, checkout, entries);
}

void copy_working_tree(const Repository& source, const fs::path& folder) {
  check_out(source, source.resolve("HEAD"), folder);
  const std::vector<std::string> paths = source.changed_paths(Repository::Untracked::include);
  // All removals come first, since a file may have become a folder or the other way round.
  for (const std::string& path : paths) {
    if (!is_working_tree(source.root() / path)) fs::remove_all(folder / path);
  }
  for (const std::string& path : paths) {
    const fs::path original = source.root() / path;
    // What was deleted when a folder became a link can still be reached through that link.
    if (passes_through_link(source.root(), path)) continue;
    if (fs::is_symlink(original) || fs::is_regular_file(original)) {
      fs::create_directories((folder / path).parent_path());
      fs::copy(original, folder / path,
               fs::copy_options::copy_symlinks | fs::copy_options::overwrite_existing);
    } else if (is_working_tree(original)) {
      const Repository nested{original, source.stop()};
      if (nested.find_commit("HEAD")) copy_working_tree(nested, folder / path);
    }
  }
}

std::string lfs_choice(const Repository& source) {
  const Repository home = home_of(source);
  return home.setting("lfs.fetchinclude") + '\n' + home.setting("lfs.fetchexclude") + '\n';
}

std::vector<std::string> lfs_pointers_in(const Repository& tree) {
  constexpr std::size_t max_pointer_bytes = 1024;
  std::vector<std::string> paths =
      split_records(tree.git({"ls-files", "-z", "--", ":(attr:filter=lfs)"}), '\0');
  std::erase_if(paths, [&](const std::string& path) {
    std::error_code is_no_file;
    return fs::file_size(tree.root() / path, is_no_file) > max_pointer_bytes ||
           !read_file(tree.root() / path, max_pointer_bytes).starts_with("version https://git-lfs");
  });
  if (!fs::exists(tree.root() / ".gitmodules") || !tree.find_commit("HEAD")) return paths;
  for (const Repository::Entry& entry : tree.entries_of("HEAD")) {
    if (!entry.is_submodule() || !is_working_tree(tree.root() / entry.path)) continue;
    const Repository nested{tree.root() / entry.path, tree.stop()};
    for (const std::string& path : lfs_pointers_in(nested))
      paths.push_back(entry.path + '/' + path);
  }
  return paths;
}

bool passes_through_link(const fs::path& root, const fs::path& path) {
  return path.has_parent_path() && (passes_through_link(root, path.parent_path()) ||
                                    fs::is_symlink(root / path.parent_path()));
}

}  // namespace perfd
