#pragma once

#include <atomic>
#include <cstdint>

namespace perfd::bench::detail {

/// Totals for all threads since the program began, kept by count_allocations.cpp if it is linked.
struct AllocationTotals {
  bool counting = false;
  std::atomic<std::uint64_t> calls{0};
  std::atomic<std::uint64_t> bytes{0};
};

inline AllocationTotals allocation_totals;

}  // namespace perfd::bench::detail
