#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "perfd/process/sampling/module.hpp"
#include "perfd/support/clock.hpp"

namespace perfd::sampling {

/// A traced process's code and memory.
class AddressSpace {
 public:
  AddressSpace(pid_t process, Modules& modules);

  /// For an address that is sure to be code, which may have been loaded just now.
  CodePlace place_of_code(Address address);
  /// For one that may be anything.
  std::optional<CodePlace> find_code(Address address) const;
  /// Where the first definition is, looking in the C library last, as the loader would.
  std::optional<Address> find_function(std::string_view name) const;
  /// In the code that the kernel lends to every process.
  std::optional<Address> find_in_vdso(std::string_view bytes) const;

  bool write(Address address, std::span<const std::byte> bytes);
  std::optional<Address> read_word(Address address);
  /// Call it whenever the process has run.
  void forget_memory() { page_start_ = no_page; }

 private:
  struct Mapping {
    Address start, end, file_offset;
    Module* module;
  };
  static constexpr Address page_bytes = 4096, no_page = 1;

  void read_mappings();

  pid_t process_;
  Modules& modules_;
  Descriptor memory_;
  /// The executable ones, in order.
  std::vector<Mapping> mappings_;
  Clock::time_point next_reading_;
  std::array<Address, page_bytes / sizeof(Address)> page_{};
  Address page_start_ = no_page;
};

}  // namespace perfd::sampling
