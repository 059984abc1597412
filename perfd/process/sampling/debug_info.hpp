#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include <elfutils/libdw.h>

#include "perfd/model/stacks.hpp"
#include "perfd/process/sampling/cpu.hpp"

namespace perfd::sampling {

/// What a module's DWARF says of its code. It reads only the compilation units that are asked
/// about.
class DebugInfo {
 public:
  /// Null has nothing to say.
  explicit DebugInfo(Dwarf* dwarf);

  /// The function at an address, and then those inlined into it there. Their files are as the
  /// compiler saw them, and their kinds are not set. Empty if it is not known.
  std::vector<StackFrame> frames_at(Address address);
  /// The ends of the jumps by which the function at an address hands over to another.
  std::vector<Address> tail_calls_in(Address address);

 private:
  /// Entries by the addresses that they cover.
  class RangeMap {
   public:
    void add(Dwarf_Die covering, const Dwarf_Die& entry);
    Dwarf_Die* find(Address address);

   private:
    std::map<Address, std::pair<Address, Dwarf_Die>> by_end_;
  };

  const Dwarf_Die* function_at(Address address);
  /// Notes the functions of a unit, and what each declaration lies within.
  void read_unit(Dwarf_Die unit);
  void read_children(Dwarf_Die parent, int depth);
  /// The entry that `entry` is an instance or the definition of.
  Dwarf_Die declaration_of(Dwarf_Die entry);
  StackFrame describe(Dwarf_Die function);

  RangeMap units_, functions_;
  /// By the place of an entry in memory, which tells it from those of every unit and file.
  std::unordered_map<const void*, Dwarf_Die> parents_;
  std::unordered_map<const void*, StackFrame> described_;
  std::set<const void*> read_units_;
};

}  // namespace perfd::sampling
