#include "perfd/process/command.hpp"

namespace perfd {

Outcome run_command(Command command, Seconds limit, Output output, std::string_view input) {
  constexpr std::size_t max_result_bytes = std::size_t{256} << 20U;
  command.prints_only_a_log = output == Output::is_log;
  Process process{command};
  Outcome outcome;
  if (!input.empty() && !process.write(input)) outcome.failure = "could not take its input";
  process.close_input();
  const Clock::time_point deadline = deadline_in(limit);
  while (outcome.failure.empty()) {
    const auto [kind, bytes] = process.next_event(deadline);
    if (kind == Process::Event::succeeded) break;
    if (kind == Process::Event::failed) {
      outcome.failure = bytes;
    } else if (kind == Process::Event::timed_out) {
      outcome.failure = fmt::format("did not finish within {:g} s", limit.count());
    } else if (kind == Process::Event::output) {
      outcome.output += bytes;
      if (outcome.output.size() > max_result_bytes) outcome.failure = "printed too much";
    } else {
      outcome.log.append(bytes);
      if (command.echo) command.echo(bytes);
    }
  }
  return outcome;
}

}  // namespace perfd
