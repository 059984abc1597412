#pragma once

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <optional>

#include <fcntl.h>
#include <sys/file.h>

#include "perfd/process/descriptor.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

enum class IfLocked { give_up, wait };

/// Nothing if somebody else holds it. The lock ends with the descriptor, or with the process.
inline std::optional<Descriptor> try_lock(const std::filesystem::path& path,
                                          IfLocked if_locked = IfLocked::give_up) {
  Descriptor file{open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)};
  if (!file.is_open()) throw Error{"cannot open {}: {}", path.string(), std::strerror(errno)};
  if (flock(file.get(), LOCK_EX | (if_locked == IfLocked::wait ? 0 : LOCK_NB)) != 0)
    return std::nullopt;
  return file;
}

}  // namespace perfd
