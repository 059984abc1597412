#include "game/bench/wrap/program.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include "game/bench/wrap/thread.hpp"

namespace perfd::wrap {
namespace {

namespace fs = std::filesystem;

constinit Launch this_launch;
/// Kept from the start, since a program may rewrite its arguments or change its folder.
constinit const char* mark_path = nullptr;

const char* variable(const char* name) {
  const char* const value = std::getenv(name);
  return value != nullptr ? strdup(value) : "";
}

/// The program, its first argument and its options, without folders, numbers or values. That is the
/// same in every checkout and at every size, but not for an interpreter running another script, or
/// for the game run as its own server.
std::string identity() {
  std::ifstream arguments{"/proc/self/cmdline"};
  std::string text = program_name(), argument;
  for (int index = 0; std::getline(arguments, argument, '\0'); ++index) {
    if (index == 1 || argument.starts_with('-'))
      text += ' ' + fs::path{argument.substr(0, argument.find('='))}.filename().string();
  }
  std::erase_if(text, [](char letter) { return '0' <= letter && letter <= '9'; });
  return fmt::format("{:016x}", std::hash<std::string>{}(text));
}

[[gnu::constructor]] void decide_before_main() {
  is_wrapped();
}

}  // namespace

const Launch& launch() {
  return this_launch;
}

Role decide_role() {
  // Deciding calls hooks, which ask again.
  role = Role::bystander;
  const int error = errno;
  this_launch = {.width = std::atoi(variable("PERFD_WIDTH")),
                 .height = std::atoi(variable("PERFD_HEIGHT")),
                 .seed = std::atoi(variable("PERFD_SEED")),
                 .is_played_by_hand = *variable("PERFD_WRAP_BY_HAND") == '1',
                 .driver = variable("PERFD_WRAP_CONNECT"),
                 .marks = variable("PERFD_WRAP_MARKS"),
                 .input = variable("PERFD_WRAP_INPUT"),
                 .home = variable("HOME")};
  if (this_launch.has_driver()) {
    mark_path = strdup((fs::path{this_launch.marks} / identity()).c_str());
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
