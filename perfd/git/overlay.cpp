#include "perfd/git/overlay.hpp"

#include <algorithm>
#include <fstream>
#include <ranges>

#include "perfd/formats/file.hpp"
#include "perfd/git/checkout.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_overlay_files = 10'000, max_overlay_mib = 256;
constexpr std::size_t max_overlay_bytes = max_overlay_mib << 20U;

/// Where in `root` a file at `path` really goes. A link to one of the checkout's own folders is
/// followed, and anything else that stands in the way gives way to a folder.
fs::path make_way(const fs::path& root, const fs::path& path) {
  fs::path folder = root;
  for (const fs::path& name : path.parent_path()) {
    folder /= name;
    std::error_code leads_nowhere;
    const fs::path real = fs::canonical(folder, leads_nowhere);
    const fs::path inside = real.lexically_relative(root);
    if (!leads_nowhere && fs::is_directory(real) && *inside.begin() != ".." &&
        std::ranges::count(inside, fs::path{".git"}) == 0) {
      folder = real;
    } else {
      fs::remove(folder);
      fs::create_directory(folder);
    }
  }
  fs::remove_all(folder / path.filename());
  return folder / path.filename();
}

/// Git would keep those that it ignores.
void remove_laid_files(const fs::path& root, const fs::path& list) {
  if (!fs::exists(list)) return;
  for (const fs::path path : split_records(read_file(list, max_overlay_bytes), '\0')) {
    if (passes_through_link(root, path)) continue;
    std::error_code is_not_empty;
    for (fs::path gone = path; !gone.empty() && fs::remove(root / gone, is_not_empty);)
      gone = gone.parent_path();
  }
  fs::remove(list);
}

}  // namespace

Overlay::File Overlay::File::read(const fs::path& path) {
  if (fs::is_symlink(path)) return {Kind::link, fs::read_symlink(path)};
  const bool runs = (fs::status(path).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return {runs ? Kind::executable : Kind::plain, read_file(path, max_overlay_bytes)};
}

bool Overlay::File::is_at(const fs::path& path) const {
  std::error_code is_no_file;
  return kind != Kind::link && fs::file_size(path, is_no_file) == bytes.size() &&
         read(path) == *this;
}

void Overlay::File::write(const fs::path& path) const {
  if (kind == Kind::link) return fs::create_symlink(bytes, path);
  write_file(path, bytes);
  if (kind == Kind::executable) fs::permissions(path, fs::perms::owner_exec, fs::perm_options::add);
}

void Overlay::add(const fs::path& root, const std::string& path) {
  if (passes_through_link(root, path))
    throw Error{"\"{}\" is behind a symbolic link; give its real path", printable(path)};
  if (!fs::exists(fs::symlink_status(root / path)))
    throw Error{"there is no \"{}\"", printable(path)};
  add_entry(root, path);
}

void Overlay::add_entry(const fs::path& root, const fs::path& path) {
  const fs::file_status status = fs::symlink_status(root / path);
  if (fs::is_directory(status)) {
    for (const fs::directory_entry& entry : fs::directory_iterator{root / path}) {
      const fs::path name = entry.path().filename();
      if (name != ".git") add_entry(root, path / name);
    }
  } else if ((fs::is_regular_file(status) || fs::is_symlink(status)) && !files_.contains(path)) {
    if (fs::is_regular_file(status)) size_ += fs::file_size(root / path);
    if (size_ > max_overlay_bytes || files_.size() == max_overlay_files) {
      throw Error{"with \"{}\", it is over the limit of {} files and {} MiB",
                  printable(path.string()), max_overlay_files, max_overlay_mib};
    }
    files_[path] = File::read(root / path);
  }
}

std::set<std::string> Overlay::paths() const {
  const auto all = std::views::keys(files_);
  return {all.begin(), all.end()};
}

std::string Overlay::digest() const {
  constexpr std::hash<std::string> hash;
  std::string listing;
  for (const auto& [path, file] : files_)
    listing += fmt::format("{} {} {}{}", static_cast<int>(file.kind), hash(file.bytes), path, '\0');
  return files_.empty() ? "" : fmt::format("{:016x}", hash(listing));
}

void Overlay::lay_over(const fs::path& checkout, const std::function<void()>& renew) const {
  fs::create_directories(checkout);
  const fs::path root = fs::canonical(checkout), list = checkout.string() + ".overlay";
  // Or an adapter's header would have the whole game rebuilt at each step of a bisection.
  std::map<std::string, fs::file_time_type> dates;
  for (const auto& [path, file] : files_) {
    if (!passes_through_link(root, path) && file.is_at(root / path))
      dates[path] = fs::last_write_time(root / path);
  }
  remove_laid_files(root, list);
  renew();
  if (files_.empty()) return;

  std::ofstream laid{list, std::ios::binary};
  for (const auto& [path, file] : files_) {
    const fs::path place = make_way(root, path);
    // First, so that being killed leaves no file that the list lacks.
    if (!(laid << place.lexically_relative(root).string() << '\0' << std::flush))
      throw Error{"cannot write {}", list.string()};
    file.write(place);
    if (dates.contains(path)) fs::last_write_time(place, dates.at(path));
  }
}

}  // namespace perfd
