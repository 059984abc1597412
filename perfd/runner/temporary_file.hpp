#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include "perfd/core/error.hpp"
#include "perfd/runner/descriptor.hpp"

namespace perfd {

/// An empty file with a name of its own, removed with this object.
class TemporaryFile {
 public:
  TemporaryFile() : path_{absolute(std::filesystem::temp_directory_path()) / "perfd-XXXXXX"} {
    if (!Descriptor{mkstemp(path_.data())}.is_open()) {
      throw Error{"cannot make {}: {}", path_, std::strerror(errno)};
    }
  }
  ~TemporaryFile() { unlink(path_.c_str()); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace perfd
