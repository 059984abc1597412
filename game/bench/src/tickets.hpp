#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <thread>

namespace perfd::bench::detail {

/// Stands for one visit to a scope, from its begin to its end. 0 stands for none.
using Ticket = std::uint64_t;

/// Knows which tickets are open, so that any thread can end one, and none can end it twice.
///
/// A thread marks a ticket's slot busy while it begins or ends it. `close` waits for those marks,
/// and so the profiler can be reset under threads that it knows nothing about.
class Tickets {
 public:
  static constexpr std::size_t capacity = 1024;

  static std::size_t scope_of(Ticket ticket) { return field(ticket, scope_field); }

  bool is_issuing() const { return edition_ != 0; }
  bool is_open(Ticket ticket) const { return slots_[slot_of(ticket)].state == ticket; }
  /// Whether it was issued since the last `open`, and has not been made void by `close`.
  bool is_current(Ticket ticket) const {
    return is_issuing() && field(ticket, edition_field) == edition_;
  }

  /// Issues a ticket for the scope that `enter` returns, or 0 if that returns none or `close` came
  /// first. Nothing if every slot is taken. Threads that differ in `hint` share no cache line.
  template <typename Enter>
  std::optional<Ticket> issue(std::size_t hint, Enter enter) noexcept {
    for (std::size_t tried = 0; tried < capacity; ++tried) {
      const std::size_t index = (hint + tried) % capacity;
      Slot& slot = slots_[index];
      if (!slot.seize(vacant)) continue;
      const Ticket edition = edition_;
      const std::optional<std::size_t> scope = edition != 0 ? enter() : std::nullopt;
      const Ticket ticket = scope ? pack(edition, ++slot.uses, *scope, index) : vacant;
      slot.state.store(ticket, std::memory_order_release);
      return ticket;
    }
    return std::nullopt;
  }

  /// Calls `leave` with the ticket's scope, unless the ticket is not open.
  template <typename Leave>
  bool redeem(Ticket ticket, Leave leave) noexcept {
    Slot& slot = slots_[slot_of(ticket)];
    if (!is_current(ticket) || !slot.seize(ticket)) return false;
    leave(scope_of(ticket));
    slot.state.store(vacant, std::memory_order_release);
    return true;
  }

  void open() noexcept {
    // Shared by all profilers, so that none takes another's ticket for its own.
    static std::atomic<Ticket> editions{0};
    edition_ = editions++ % field_mask + 1;
  }

  /// Makes every ticket void. On return, no thread is in an `enter` or a `leave`.
  void close() noexcept {
    edition_ = 0;
    for (Slot& slot : slots_) {
      for (Ticket state = slot.state; state != vacant; state = slot.state) {
        if (state == busy) {
          std::this_thread::yield();
        } else {
          slot.state.compare_exchange_strong(state, vacant);
        }
      }
    }
  }

 private:
  static constexpr Ticket vacant = 0;
  static constexpr Ticket busy = 1;

  /// A ticket is four fields of 16 bits. These are their shifts.
  enum Field { slot_field = 0, scope_field = 16, use_field = 32, edition_field = 48 };
  static constexpr Ticket field_mask = 0xFFFF;

  static std::size_t field(Ticket ticket, Field which) {
    return static_cast<std::size_t>(ticket >> which & field_mask);
  }
  /// In range even if the game passes rubbish.
  static std::size_t slot_of(Ticket ticket) { return field(ticket, slot_field) % capacity; }
  static Ticket pack(Ticket edition, Ticket use, Ticket scope, Ticket slot) {
    return edition << edition_field | use << use_field | scope << scope_field | slot << slot_field;
  }

  struct Slot {
    bool seize(Ticket expected) noexcept {
      return state == expected && state.compare_exchange_strong(expected, busy);
    }

    /// `vacant`, `busy`, or the ticket that is open.
    std::atomic<Ticket> state{vacant};
    std::uint16_t uses = 0;
  };

  /// 0 while closed.
  std::atomic<Ticket> edition_{0};
  alignas(64) std::array<Slot, capacity> slots_{};
};

}  // namespace perfd::bench::detail
