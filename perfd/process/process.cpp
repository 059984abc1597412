#include "perfd/process/process.hpp"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include "perfd/process/supervisor.hpp"

namespace perfd {
namespace {

/// The code being measured gets no token. And inside a git hook, the others would point our own
/// checkouts' commands at the user's files.
constexpr std::array<std::string_view, 8> withheld{
    "PERFD_TOKEN",    "GIT_DIR",    "GIT_WORK_TREE",        "GIT_INDEX_FILE",
    "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES"};

constexpr std::chrono::milliseconds stop_check_interval{100};

std::vector<std::string> environment_of(const Command& command) {
  const auto& additions = command.environment;
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name{*entry, std::strcspn(*entry, "=")};
    if (additions.contains(name) || std::ranges::count(withheld, name) > 0 ||
        std::ranges::count(command.withheld, name) > 0)
      continue;
    entries.emplace_back(*entry);
  }
  for (const auto& [name, value] : additions) entries.push_back(fmt::format("{}={}", name, value));
  return entries;
}

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& text) { return text.data(); });
  return pointers;
}

void check(int result) {
  if (result < 0) throw Error{"cannot start a process: {}", std::strerror(errno)};
}

/// Returns the end to write to.
Descriptor open_pipe(Descriptor& read_end) {
  std::array<int, 2> ends{};
  check(pipe2(ends.data(), O_CLOEXEC));
  read_end = Descriptor{ends[0]};
  return Descriptor{ends[1]};
}

std::string describe_exit(int status) {
  // A shell reports a child that a signal killed as 128 plus the signal.
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status) - 128;
  const char* name = signal > 0 ? sigabbrev_np(signal) : nullptr;
  if (name != nullptr) return fmt::format("was killed by SIG{}", name);
  return fmt::format("exited with status {}", WEXITSTATUS(status));
}

}  // namespace

Process::Process(const Command& command) : stop_{command.stop}, buffer_(std::size_t{1} << 16U) {
  input_ = open_pipe(input_far_end_);
  check(fcntl(input_.get(), F_SETFL, O_NONBLOCK));
  const Descriptor output = command.prints_only_a_log ? Descriptor{} : open_pipe(output_);
  const Descriptor error_output = open_pipe(error_output_);
  std::array<int, 2> sockets{};
  check(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()));
  driver_socket_ = Descriptor{sockets[0]};
  const Descriptor supervisor_socket{sockets[1]};

  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> environment = environment_of(command);
  const std::vector<char*> argument_pointers = pointers_to(arguments);
  const std::vector<char*> environment_pointers = pointers_to(environment);

  check(supervisor_ = fork());
  if (supervisor_ == 0) {
    become_supervisor({argument_pointers.data(), environment_pointers.data(),
                       command.directory.c_str(), input_far_end_.get(),
                       (output.is_open() ? output : error_output).get(), error_output.get(),
                       supervisor_socket.get(), command.has_fixed_addresses,
                       command.gains_no_privileges, command.includes_background});
  }
}

Process::~Process() {
  shutdown(driver_socket_.get(), SHUT_RDWR);
  while (waitpid(supervisor_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

bool Process::write(std::string_view bytes) {
  // It never blocks, so the pipe must hold it all.
  constexpr std::size_t usual_pipe_bytes = std::size_t{64} << 10U;
  if (bytes.size() > usual_pipe_bytes)
    fcntl(input_.get(), F_SETPIPE_SZ, static_cast<int>(bytes.size()));
  return ::write(input_.get(), bytes.data(), bytes.size()) == static_cast<ssize_t>(bytes.size());
}

std::optional<Process::Event> Process::next_event(Clock::time_point deadline, int also) {
  for (;;) {
    if (stop_.stop_requested()) throw Cancelled{};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
    if (left.count() <= 0 && !status_) return Event{Event::timed_out};

    // Standard error goes first: what a game says there usually explains its next reply.
    std::array<pollfd, 4> sources{{{error_output_.get(), POLLIN, 0},
                                   {output_.get(), POLLIN, 0},
                                   {status_ ? -1 : driver_socket_.get(), POLLIN, 0},
                                   {also, POLLIN, 0}}};
    const auto wait_ms = status_ ? 0 : std::min(left, stop_check_interval).count();
    const int ready = poll(sources.data(), sources.size(), static_cast<int>(wait_ms));
    if (ready == 0 && status_)
      return Event{status_ == 0 ? Event::succeeded : Event::failed, exit_text_};
    if (ready <= 0) continue;

    if (sources[0].revents != 0 || sources[1].revents != 0) {
      const bool is_error = sources[0].revents != 0;
      Descriptor& pipe = is_error ? error_output_ : output_;
      const ssize_t length = read(pipe.get(), buffer_.data(), buffer_.size());
      if (length > 0) {
        return Event{is_error ? Event::log : Event::output,
                     {buffer_.data(), static_cast<std::size_t>(length)}};
      }
      if (length == 0) pipe = {};
    } else if (sources[3].revents != 0) {
      return std::nullopt;
    } else {
      int status = 0;
      const bool reported = read(driver_socket_.get(), &status, sizeof status) == sizeof status;
      status_ = reported ? status : W_EXITCODE(0, SIGKILL);
      exit_text_ = describe_exit(*status_);
    }
  }
}

}  // namespace perfd
