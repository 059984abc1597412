// Which connection to close when there are too many. For the network's thread only.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "perfd/support/clock.hpp"

namespace perfd::http {

/// What a connection is waiting for. All but the handler are up to its client.
enum class Awaiting { request, body, reader, handler };

class Connections {
  struct State {
    std::function<void()> close;
    Awaiting awaiting = Awaiting::request;
    Clock::time_point since = Clock::now();
    std::size_t bytes_moved = 0;
  };

 public:
  /// Counts one connection as open, for as long as it lives or until its `close` is called.
  class Entry {
   public:
    Entry(Connections& connections, std::function<void()> close);
    Entry(const Entry&) = delete;
    ~Entry();

    void begin(Awaiting awaiting);
    void add_progress(std::size_t bytes) { state_.bytes_moved += bytes; }

   private:
    Connections& connections_;
    State state_;
  };

  bool is_full() const;
  /// Closes stalled connections until one more fits. False if too few are stalled: the others are
  /// at work, and will soon make room by themselves.
  bool make_room();

 private:
  std::vector<State*> open_;
};

}  // namespace perfd::http
