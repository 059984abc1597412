// The files that a game opens: random devices are seeded, controllers hidden, and the rest noted.
#include <cerrno>
#include <cstdio>
#include <optional>
#include <string_view>
#include <vector>

#include <fcntl.h>
#include <fmt/core.h>
#include <pwd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/outside/random.hpp"
#include "game/bench/wrap/outside/touches.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"

namespace perfd::wrap {
namespace {

int open_random_file() {
  const OffClock ours;
  // A game that keeps it open has a number for each frame of an hour. Others open it again and
  // again.
  static constinit std::atomic<int> opened = 0;
  std::vector<char> bytes(std::size_t{1} << (++opened <= 4 ? 20U : 13U));
  fill_random(bytes.data(), bytes.size());
  const int file = memfd_create("random", MFD_CLOEXEC);
  return pwrite(file, bytes.data(), bytes.size(), 0) < 0 ? -1 : file;
}

/// Such as a library's own data, or a save in the private home folder.
bool is_the_same_each_time(std::string_view path, bool writes) {
  const bool is_installed =
      path.starts_with("/usr/") || path.starts_with("/etc/") || path.starts_with("/var/cache/");
  return path.starts_with(launch().home) || path == "/dev/null" || (is_installed && !writes);
}

/// A descriptor to use in place of the file, or -1 if the game is not to have it.
std::optional<int> stand_in_for(std::string_view path) {
  if (path == "/dev/urandom" || path == "/dev/random") return open_random_file();
  for (const char* device : {"/dev/input/", "/dev/js", "/dev/hidraw", "/dev/dsp", "/dev/snd/"}) {
    if (!path.starts_with(device)) continue;
    errno = ENOENT;
    return -1;
  }
  return std::nullopt;
}

void note_opened(const char* path, bool writes) {
  if (!is_the_same_each_time(path, writes))
    touch(fmt::format("{} {:.200}", writes ? "wrote" : "read", path));
}

int open_file(const char* path, int flags, const void* caller, const auto& really_open) {
  if (path == nullptr || !is_game(caller)) return really_open();
  if (const std::optional<int> stand_in = stand_in_for(path)) return *stand_in;
  const int file = really_open();
  if (file >= 0) note_opened(path, (flags & O_ACCMODE) != O_RDONLY);
  return file;
}

FILE* open_stream(const char* path, const char* mode, const void* caller, const auto& really_open) {
  if (path == nullptr || !is_game(caller)) return really_open(path, mode);
  if (const std::optional<int> stand_in = stand_in_for(path))
    return *stand_in < 0 ? nullptr : fdopen(*stand_in, mode);
  FILE* const stream = really_open(path, mode);
  if (stream != nullptr) note_opened(path, *mode != 'r');
  return stream;
}

/// In a game's first start too, before it is known for one: it may save before it draws.
passwd* with_private_home(passwd* user) {
  is_wrapped();
  if (user != nullptr && launch().has_driver() && user->pw_uid == getuid())
    user->pw_dir = const_cast<char*>(launch().home);
  return user;
}

}  // namespace

#define HOOK_OPEN(name)                                                             \
  HOOK(int, name, const char* path, int flags, mode_t mode) {                       \
    return open_file(path, flags, CALLER, [&] { return real(path, flags, mode); }); \
  }
HOOK_OPEN(open)
HOOK_OPEN(open64)
HOOK_OPEN(__open_2)
HOOK_OPEN(__open64_2)

#define HOOK_OPENAT(name)                                                                   \
  HOOK(int, name, int folder, const char* path, int flags, mode_t mode) {                   \
    return open_file(path, flags, CALLER, [&] { return real(folder, path, flags, mode); }); \
  }
HOOK_OPENAT(openat)
HOOK_OPENAT(openat64)

HOOK(FILE*, fopen, const char* path, const char* mode) {
  return open_stream(path, mode, CALLER, real);
}

HOOK(FILE*, fopen64, const char* path, const char* mode) {
  return open_stream(path, mode, CALLER, real);
}

HOOK(passwd*, getpwuid, uid_t id) {
  return with_private_home(real(id));
}

HOOK(passwd*, getpwnam, const char* name) {
  return with_private_home(real(name));
}

HOOK(int, getpwnam_r, const char* name, passwd* entry, char* buffer, std::size_t size,
     passwd** found) {
  const int error = real(name, entry, buffer, size, found);
  with_private_home(*found);
  return error;
}

HOOK(int, getpwuid_r, uid_t id, passwd* entry, char* buffer, std::size_t size, passwd** found) {
  const int error = real(id, entry, buffer, size, found);
  with_private_home(*found);
  return error;
}

}  // namespace perfd::wrap
