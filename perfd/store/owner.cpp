#include "perfd/store/owner.hpp"

#include <cerrno>
#include <cstring>

#include <sys/stat.h>
#include <unistd.h>

#include "perfd/support/error.hpp"

namespace perfd {

namespace fs = std::filesystem;

Owner::Owner(const fs::path& database) : user_{geteuid()}, group_{getegid()} {
  if (!is_root()) return;
  struct stat folder{}, file{};
  fs::path above = fs::absolute(database).parent_path();
  while (stat(above.c_str(), &folder) != 0) above = above.parent_path();
  const bool file_decides =
      stat(database.c_str(), &file) == 0 && (file.st_uid != 0 || folder.st_uid == 0);
  const struct stat& model = file_decides ? file : folder;
  user_ = model.st_uid;
  group_ = model.st_gid;
}

void Owner::take(const fs::path& path) const {
  // Not through a link, which any build could have left there.
  if (geteuid() == 0 && lchown(path.c_str(), user_, group_) != 0)
    throw Error{"cannot give {} to user {}: {}", path.string(), user_, std::strerror(errno)};
}

void Owner::create_directories(const fs::path& folder) const {
  fs::path so_far;
  for (const fs::path& part : folder) {
    so_far /= part;
    if (fs::create_directory(so_far)) take(so_far);
  }
}

}  // namespace perfd
