#include "perfd/process/wrap/private_display.hpp"

#include <random>

#include "perfd/formats/file.hpp"
#include "perfd/support/log_tail.hpp"

namespace perfd {
namespace {

/// An Xauthority file with one new cookie, for any host and display, so that no other user gets in.
std::string new_authority() {
  const auto field = [](const std::string& bytes) {
    return std::string{'\0', static_cast<char>(bytes.size())} + bytes;
  };
  std::string cookie(16, '\0');
  std::random_device random;
  for (char& byte : cookie) byte = static_cast<char>(random());
  const std::string any_family = "\xff\xff";
  return any_family + field("") + field("") + field("MIT-MAGIC-COOKIE-1") + field(cookie);
}

}  // namespace

PrivateDisplay::PrivateDisplay(Size screen, const std::filesystem::path& folder,
                               const std::stop_token& stop) {
  const std::string stem = folder / ("display-" + to_string(screen));
  environment_["XAUTHORITY"] = stem + ".cookie";
  write_file(environment_["XAUTHORITY"], new_authority());
  // It picks a free number, and prints it when it is ready. Nobody would read a pipe for its log.
  // Without -noreset it restarts as each game leaves. And it cannot remove a socket file once
  // killed.
  constexpr const char* script =
      R"(exec Xvfb -displayfd 1 -noreset -nolisten tcp -nolisten unix -auth "$0.cookie" -screen 0 "$1"x24 2>"$0.log")";
  server_.emplace(Command{{"sh", "-c", script, stem, to_string(screen)}, folder});

  std::string number;
  constexpr Seconds longest_start{60}, look_interval{0.1};
  for (const Clock::time_point deadline = deadline_in(longest_start); !number.ends_with('\n');) {
    if (stop.stop_requested()) throw Cancelled{};
    const Transport::Event event = server_->next_event(deadline_in(look_interval));
    if (event.kind == Transport::Event::output) number += event.text;
    if (!event.is_exit() && Clock::now() < deadline) continue;
    LogTail log;
    log.append(read_file(stem + ".log", std::size_t{16} << 20U));
    throw Error{
        "there is no DISPLAY, and Xvfb, which would stand in for one, did not start; on Debian it "
        "is in the package xvfb{}",
        log.excerpt()};
  }
  number.pop_back();
  environment_["DISPLAY"] = ':' + number;
}

}  // namespace perfd
