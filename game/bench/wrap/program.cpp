#include "game/bench/wrap/program.hpp"

#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string_view>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {
namespace {

namespace fs = std::filesystem;

constinit Launch asked;
/// Kept from the start, since a program may rewrite its arguments or change its folder.
constinit const char* mark_path = nullptr;

const char* variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? strdup(value) : "";
}

int port_of(const char* address) {
  const char* const colon = std::strchr(address, ':');
  return colon != nullptr ? std::atoi(colon + 1) : 0;
}

/// The same in every checkout and at every size, but not for a script's interpreter running another
/// script, or usually for the game's program run as its server.
std::string identity() {
  std::array<char, 8192> buffer{};
  const int file = open("/proc/self/cmdline", O_RDONLY | O_CLOEXEC);
  const ssize_t length = read(file, buffer.data(), buffer.size() - 2);
  close(file);
  const auto count = std::count(buffer.data(), buffer.data() + std::max<ssize_t>(length, 0), '\0');
  const fs::path first_argument = buffer.data() + std::strlen(buffer.data()) + 1;
  std::error_code absent;
  return fmt::format(
      "{:.100}-{}-{:.100}", program_name(), count,
      is_regular_file(first_argument, absent) ? first_argument.filename().c_str() : "");
}

[[gnu::constructor]] void decide_before_main() {
  is_wrapped();
}

}  // namespace

const Launch& launch() {
  return asked;
}

Role decide_role() {
  // Deciding calls hooks, which ask again.
  role = Role::bystander;
  const int error = errno;
  asked = {.width = std::atoi(variable("PERFD_WIDTH")),
           .height = std::atoi(variable("PERFD_HEIGHT")),
           .seed = std::atoi(variable("PERFD_SEED")),
           .is_played_by_hand = *variable("PERFD_WRAP_BY_HAND") == '1',
           .port = port_of(variable("PERFD_WRAP_CONNECT")),
           .marks = variable("PERFD_WRAP_MARKS"),
           .input = variable("PERFD_WRAP_INPUT"),
           .home = variable("HOME")};
  if (asked.port != 0) {
    mark_path = strdup((fs::path{asked.marks} / identity()).c_str());
    if (access(mark_path, F_OK) == 0) {
      enlist_first_thread();
      role = Role::game;
    }
  }
  errno = error;
  return role;
}

void mark_as_drawing() {
  close(open(mark_path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600));
}

std::string program_name() {
  std::error_code unreadable;
  return fs::read_symlink("/proc/self/exe", unreadable).filename();
}

}  // namespace perfd::wrap
