#pragma once

#include <filesystem>

#include <sys/types.h>

namespace perfd {

/// The user whom a database is for. What root makes for it must be handed over, or the server could
/// not write it. Only root can, so for anybody else this changes no owner.
class Owner {
 public:
  /// Its own, or that of the nearest folder above it if it is missing or root's.
  explicit Owner(const std::filesystem::path& database);

  void take(const std::filesystem::path& path) const;
  /// Takes each folder that it has to make.
  void create_directories(const std::filesystem::path& folder) const;
  bool is_root() const { return user_ == 0; }

 private:
  uid_t user_;
  gid_t group_;
};

}  // namespace perfd
