#pragma once

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>

#include <unistd.h>

#include "perfd/support/error.hpp"

namespace perfd {

/// An empty file with a name of its own, removed with this object.
class TemporaryFile {
 public:
  TemporaryFile() : path_{absolute(std::filesystem::temp_directory_path()) / "perfd-XXXXXX"} {
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw Error{"cannot make {}: {}", path_, std::strerror(errno)};
    close(descriptor);
  }
  ~TemporaryFile() { unlink(path_.c_str()); }
  TemporaryFile(const TemporaryFile&) = delete;
  TemporaryFile& operator=(const TemporaryFile&) = delete;

  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

}  // namespace perfd
