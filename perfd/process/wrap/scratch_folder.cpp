#include "perfd/process/wrap/scratch_folder.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include <sys/stat.h>

#include "perfd/process/file_lock.hpp"
#include "perfd/support/error.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view scratch_prefix = "perfd-scratch-";
/// It gets this name only once it is locked.
constexpr const char* scratch_lock = "in-use";

}  // namespace

ScratchFolder::ScratchFolder(const fs::path& parent) {
  std::string name = absolute(parent) / fmt::format("{}XXXXXX", scratch_prefix);
  if (mkdtemp(name.data()) == nullptr)
    throw Error{"cannot make {}: {}", name, std::strerror(errno)};
  path_ = name;
  lock_ = try_lock(path_ / "new").value();
  fs::rename(path_ / "new", path_ / scratch_lock);
}

ScratchFolder::~ScratchFolder() {
  std::error_code left_behind;
  remove_all(path_, left_behind);
}

void sweep_scratch_folders(const fs::path& parent) {
  std::error_code gone;
  for (const fs::path& folder : fs::directory_iterator{parent, gone}) {
    struct stat status{};
    if (!folder.filename().string().starts_with(scratch_prefix) ||
        lstat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != getuid())
      continue;
    const Descriptor lock{open((folder / scratch_lock).c_str(), O_RDONLY | O_CLOEXEC)};
    if (lock.is_open() && flock(lock.get(), LOCK_EX | LOCK_NB) == 0) remove_all(folder, gone);
  }
}

}  // namespace perfd
