#include "perfd/http/connections.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "perfd/process/self.hpp"

namespace perfd::http {
namespace {

/// Even a prompt client needs a moment between connecting and asking.
constexpr std::chrono::milliseconds least_stall{20};
/// So a kilobyte makes up for a second of waiting, and a trickle makes up for nothing.
constexpr std::chrono::milliseconds worth_of_a_byte{1};

/// The database, git and the jobs keep half of the descriptors, or more of a very few.
std::size_t connection_limit() {
  constexpr std::size_t fewest = 8, most = 512, least_kept = 48;
  const std::size_t all = std::max(descriptor_limit(), least_kept + fewest);
  return std::min({most, all / 2, all - least_kept});
}

}  // namespace

Connections::Entry::Entry(Connections& connections, std::function<void()> close)
    : connections_{connections}, state_{std::move(close)} {
  connections_.open_.push_back(&state_);
}

Connections::Entry::~Entry() {
  std::erase(connections_.open_, &state_);
}

void Connections::Entry::begin(Awaiting awaiting) {
  state_.awaiting = awaiting;
  state_.since = Clock::now();
  state_.bytes_moved = 0;
}

bool Connections::is_full() const {
  return open_.size() >= connection_limit();
}

bool Connections::make_room() {
  while (is_full()) {
    // Only the largest group loses a member, so a crowd of silent clients never costs an upload
    // its place, nor a crowd of stalled uploads a client that is about to ask.
    std::array<std::vector<State*>, static_cast<std::size_t>(Awaiting::handler)> stalled;
    const Clock::time_point cutoff = Clock::now() - least_stall;
    for (State* one : open_) {
      if (one->awaiting != Awaiting::handler && one->since < cutoff)
        stalled.at(static_cast<std::size_t>(one->awaiting)).push_back(one);
    }
    const auto& crowd = *std::ranges::max_element(stalled, {}, std::ranges::size);
    if (crowd.size() < open_.size() / 4) return false;

    State* const slowest = std::ranges::min(crowd, {}, [](const State* one) {
      return one->since + one->bytes_moved * worth_of_a_byte;
    });
    std::erase(open_, slowest);
    slowest->close();
  }
  return true;
}

}  // namespace perfd::http
