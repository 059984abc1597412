#include "perfctl/interruption.hpp"

#include <atomic>
#include <ctime>

namespace perfd::cli {
namespace {

std::atomic<std::time_t> interrupted_at = 0;

void on_interruption(int number) {
  // `timeout` and some shells send each signal twice.
  constexpr std::time_t patience_s = 2;
  const std::time_t now = std::time(nullptr);
  if (interrupted_at == 0) interrupted_at = now;
  if (now - interrupted_at < patience_s) return;
  std::signal(number, SIG_DFL);
  std::raise(number);
}

}  // namespace

Interruption::Interruption() {
  interrupted_at = 0;
  for (std::size_t index = 0; index < signals.size(); ++index)
    earlier_.at(index) = std::signal(signals.at(index), on_interruption);
}

Interruption::~Interruption() {
  for (std::size_t index = 0; index < signals.size(); ++index)
    std::signal(signals.at(index), earlier_.at(index));
}

bool Interruption::has_come() {
  return interrupted_at != 0;
}

}  // namespace perfd::cli
