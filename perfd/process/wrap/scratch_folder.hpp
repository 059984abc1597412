#pragma once

#include <filesystem>

#include "perfd/process/descriptor.hpp"

namespace perfd {

/// An empty folder that only we can enter, removed with this object and all that is in it.
class ScratchFolder {
 public:
  explicit ScratchFolder(const std::filesystem::path& parent);
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  Descriptor lock_;
};

/// Removes those that this user's programs left behind when they were killed.
void sweep_scratch_folders(const std::filesystem::path& parent);

}  // namespace perfd
