#pragma once

#include <cstdint>
#include <filesystem>

#include "perfd/store/store.hpp"

namespace perfd {

/// Throws DiskFull if the data folder's disk is as good as full.
inline void require_disk_space(const std::filesystem::path& data) {
  constexpr std::uintmax_t least_free_mib = 8;
  if (std::filesystem::space(data).available >> 20U >= least_free_mib) return;
  throw DiskFull{
      "the disk that holds the data folder is full (under {} MiB are free); jobs wait "
      "until there is room",
      least_free_mib};
}

}  // namespace perfd
