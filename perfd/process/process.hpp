#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include "perfd/driver/testbed.hpp"
#include "perfd/process/descriptor.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

struct Command {
  std::vector<std::string> arguments;
  std::filesystem::path directory = ".";
  /// Added to our own environment, less PERFD_TOKEN and whatever ties git to a repository.
  std::map<std::string, std::string> environment;
  std::stop_token stop;
  /// `run_command` passes it the log as it comes.
  std::function<void(std::string_view)> echo;
  /// More of our environment that it is not to see.
  std::vector<std::string> withheld;
  /// Whether its memory is to lie at the same addresses each time, where the system allows that.
  bool has_fixed_addresses = false;
  /// Whether a setuid or setgid program runs as any other does, and so heeds LD_PRELOAD.
  bool gains_no_privileges = false;
  /// Whether it goes on until all that it has left in the background has ended too.
  bool includes_background = false;
  /// Whether its standard output is a log too. The two then share a pipe, which keeps their order.
  bool prints_only_a_log = false;

  static std::vector<std::string> shell(const std::string& script) { return {"sh", "-c", script}; }
};

/// A command running under a supervisor. Destroying it kills the command and all its descendants.
class Process final : public Transport {
 public:
  explicit Process(const Command& command);
  ~Process() override;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  bool write(std::string_view bytes) override;
  void close_input() override { input_ = {}; }
  Event next_event(Clock::time_point deadline) override { return *next_event(deadline, -1); }
  /// Nothing if the descriptor `also` is ready first.
  std::optional<Event> next_event(Clock::time_point deadline, int also);

  /// The ancestor of everything that the command starts.
  pid_t supervisor() const { return supervisor_; }

 private:
  std::stop_token stop_;
  Descriptor input_, output_, error_output_, driver_socket_;
  /// Held open so that writing to a dead command raises no SIGPIPE.
  Descriptor input_far_end_;
  pid_t supervisor_ = -1;
  std::optional<int> status_;
  std::string exit_text_;
  std::vector<char> buffer_;
};

}  // namespace perfd
