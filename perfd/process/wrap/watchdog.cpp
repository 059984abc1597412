#include "perfd/process/wrap/watchdog.hpp"

#include <sstream>

#include "perfd/driver/game.hpp"
#include "perfd/process/wrap/program_file.hpp"
#include "perfd/process/wrap/wrapper.hpp"

namespace perfd {
namespace {

/// Why the wrapper is not in one of the processes that would need it.
std::optional<std::string> find_obstacle(const ProcessTree& tree) {
  for (const pid_t process : tree.process_ids()) {
    if (has_loaded(process, {wrapper_file_name})) continue;
    std::error_code ended;
    const auto program = std::filesystem::read_symlink(fmt::format("/proc/{}/exe", process), ended);
    if (ended) continue;
    if (auto reason = why_not_preloadable(program)) return reason;
    if (!has_loaded(process, graphics_libraries)) continue;
    return fmt::format(
        "{} was started without the wrapper; a script that sets LD_PRELOAD has to keep what it "
        "finds there, and one that clears the environment has to keep that and PERFD_*",
        program.filename().string());
  }
  return std::nullopt;
}

}  // namespace

bool Watchdog::has_stood_too_long(Seconds passed, bool has_moved) {
  double waiting_ms = 0;
  for (const auto& [id, thread] : tree_.cpu_usage().threads) waiting_ms += thread.waiting_ms;
  const Seconds kept_waiting{(waiting_ms - std::exchange(waiting_ms_, waiting_ms)) / 1000};
  stood_ = has_moved ? Seconds{} : stood_ + passed - std::clamp(kept_waiting, {}, 0.9 * passed);
  return stood_ >= patience_;
}

void Watchdog::require_loading(Seconds passed) {
  constexpr double least_growth_kb = 1024;
  const double kb = tree_.peak_rss_kb().value_or(0);
  const bool has_grown = kb > peak_kb_ + least_growth_kb;
  if (has_grown) peak_kb_ = kb;

  // A static launcher may soon start a game that is not.
  constexpr Seconds longest_launcher{2};
  const bool has_wrapped_game = std::ranges::any_of(tree_.process_ids(), [](pid_t process) {
    return has_loaded(process, {wrapper_file_name}) && has_loaded(process, graphics_libraries);
  });
  const std::optional<std::string> obstacle =
      has_wrapped_game ? std::nullopt : find_obstacle(tree_);
  if (obstacle || has_wrapped_game) obstacle_ = obstacle;
  obstructed_ = obstacle ? obstructed_ + passed : Seconds{};
  if (obstructed_ >= std::min(longest_launcher, patience_)) throw CannotBeWrapped{"{}", *obstacle};

  if (!has_stood_too_long(passed, has_grown)) return;
  throw ShowsNoFrame{
      "the game has shown no frame, and has loaded nothing for {:g} s (frame_timeout_s in "
      "perf.toml); {}",
      patience_.count(), why_no_frame()};
}

void Watchdog::require_work(Seconds passed) {
  // Its timers and its sound keep even a game that waits a little busy.
  constexpr double least_share = 0.02;
  const double cpu_ms = tree_.cpu_usage().cpu_ms;
  const bool has_worked =
      cpu_ms - std::exchange(cpu_ms_, cpu_ms) > least_share * milliseconds(passed);
  if (!has_stood_too_long(passed, has_worked)) return;
  throw Error{
      "the game has done nothing for {:g} s (frame_timeout_s in perf.toml), and seems to wait for "
      "a "
      "person or another program; get past a menu with `perfctl record`, or with the scene's "
      "`args`",
      patience_.count()};
}

std::string Watchdog::why_no_frame() const {
  if (!tree_.may_draw())
    return "it has loaded no library for windows or graphics, so it may be a server, a game for "
           "the terminal, or the wrong program";
  return "it may wait for a person in a dialog or a launcher, which its arguments can usually "
         "skip, or draw in a way that the wrapper does not see: it sees double-buffered OpenGL, "
         "Vulkan, and images sent to X as SDL does, but not widgets or SDL's dummy driver";
}

void Watchdog::explain_early_end(std::string_view how) const {
  std::optional<std::string> obstacle = obstacle_;
  // It may have come and gone between two looks.
  std::istringstream words{command_.arguments.back()};
  for (std::string word; !obstacle && words >> word;)
    obstacle = why_not_preloadable(command_.directory / word);
  if (obstacle) throw CannotBeWrapped{"{}; it {}", *obstacle, how};

  const std::string& script = command_.arguments.back();
  const bool names_home =
      script.find("~/") != std::string::npos || script.find("$HOME") != std::string::npos;
  throw GameEnded{
      Error{"the game {} before it showed a frame{}", how,
            names_home ? "; a wrapped game has an empty home folder of its own, so ~ and $HOME "
                         "do not lead to yours"
                       : ""},
      true};
}

}  // namespace perfd
