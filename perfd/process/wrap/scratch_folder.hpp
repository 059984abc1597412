#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "perfd/support/error.hpp"

namespace perfd {

/// An empty folder that only we can enter, removed with this object and all that is in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent) {
    std::string name = absolute(parent) / "perfd-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw Error{"cannot make {}: {}", name, std::strerror(errno)};
    path_ = name;
  }
  ~ScratchFolder() {
    std::error_code left_behind;
    remove_all(path_, left_behind);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace perfd
