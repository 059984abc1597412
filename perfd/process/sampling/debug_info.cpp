#include "perfd/process/sampling/debug_info.hpp"

#include <filesystem>

#include <dwarf.h>

#include "perfd/process/sampling/function_name.hpp"

namespace perfd::sampling {
namespace {

/// A damaged file may nest its entries without end, or link them in a ring.
constexpr int most_levels = 200;

std::string text_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  const char* text = dwarf_formstring(dwarf_attr_integrate(&entry, name, &attribute));
  return text != nullptr ? text : "";
}

int number_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &number);
  return static_cast<int>(number);
}

Dwarf_Die unit_of(Dwarf_Die entry) {
  Dwarf_Die unit{};
  dwarf_diecu(&entry, &unit, nullptr, nullptr);
  return unit;
}

std::string path_in(Dwarf_Die unit, const char* file) {
  if (file == nullptr) return "";
  return (std::filesystem::path{text_of(unit, DW_AT_comp_dir)} / file).lexically_normal();
}

/// `dwarf_decl_file` takes file 0 for none, but from DWARF 5 on it is the unit's own.
std::string file_of(Dwarf_Die entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  Dwarf_Die unit;
  Dwarf_Files* files = nullptr;
  if (dwarf_formudata(dwarf_attr_integrate(&entry, name, &attribute), &index) != 0 ||
      dwarf_cu_die(attribute.cu, &unit, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr) ==
          nullptr ||
      dwarf_getsrcfiles(&unit, &files, nullptr) != 0)
    return "";
  return path_in(unit, dwarf_filesrc(files, index, nullptr, nullptr));
}

bool is_type_or_namespace(int tag) {
  return tag == DW_TAG_namespace || tag == DW_TAG_class_type || tag == DW_TAG_structure_type ||
         tag == DW_TAG_union_type;
}

/// The block or the inlined call, directly within `scope`, that has the address.
std::optional<Dwarf_Die> child_at(Dwarf_Die scope, Address address) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
        dwarf_haspc(&child, address) == 1)
      return child;
  }
  return std::nullopt;
}

void list_tail_calls(Dwarf_Die scope, int depth, std::vector<Address>& ends) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) && depth < most_levels)
      list_tail_calls(child, depth + 1, ends);
    if (!dwarf_hasattr(&child, DW_AT_call_tail_call) && !dwarf_hasattr(&child, DW_AT_GNU_tail_call))
      continue;
    // GCC gives the address after the jump, and Clang that of the jump, which is five bytes long.
    for (const auto& [name, length] :
         {std::pair{DW_AT_call_return_pc, 0}, {DW_AT_low_pc, 0}, {DW_AT_call_pc, 5}}) {
      Dwarf_Attribute attribute;
      Dwarf_Addr address = 0;
      if (dwarf_formaddr(dwarf_attr(&child, name, &attribute), &address) == 0)
        ends.push_back(address + length);
    }
  }
}

}  // namespace

void DebugInfo::RangeMap::add(Dwarf_Die covering, const Dwarf_Die& entry) {
  Dwarf_Addr base = 0, start = 0, end = 0;
  for (ptrdiff_t next = 0; (next = dwarf_ranges(&covering, next, &base, &start, &end)) > 0;) {
    // The linker leaves what it has discarded at address 0 or 1.
    if (start > 1 && start < end) by_end_.try_emplace(end, start, entry);
  }
}

Dwarf_Die* DebugInfo::RangeMap::find(Address address) {
  const auto range = by_end_.upper_bound(address);
  return range != by_end_.end() && range->second.first <= address ? &range->second.second : nullptr;
}

DebugInfo::DebugInfo(Dwarf* dwarf) {
  // Not by .debug_aranges, which Clang leaves out.
  Dwarf_Die entry;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf, unit, &unit, nullptr, nullptr, &entry, nullptr) == 0;)
    units_.add(entry, entry);
}

void DebugInfo::read_unit(Dwarf_Die unit) {
  if (unit.addr == nullptr || !read_units_.insert(unit.addr).second) return;
  // With -gsplit-dwarf, the entries are in a file of their own.
  Dwarf_Die split{};
  std::uint8_t type = 0;
  dwarf_cu_info(unit.cu, nullptr, &type, nullptr, &split, nullptr, nullptr, nullptr);
  read_children(type == DW_UT_skeleton && split.addr != nullptr ? split : unit, 0);
}

void DebugInfo::read_children(Dwarf_Die parent, int depth) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag != DW_TAG_subprogram && tag != DW_TAG_lexical_block && !is_type_or_namespace(tag))
      continue;
    if (tag == DW_TAG_subprogram) functions_.add(child, child);
    if (depth > 0) parents_.emplace(child.addr, parent);
    if (depth < most_levels) read_children(child, depth + 1);
  }
}

Dwarf_Die DebugInfo::declaration_of(Dwarf_Die entry) {
  for (int level = 0; level < most_levels; ++level) {
    Dwarf_Attribute link;
    if (dwarf_attr(&entry, DW_AT_abstract_origin, &link) == nullptr &&
        dwarf_attr(&entry, DW_AT_specification, &link) == nullptr)
      break;
    dwarf_formref_die(&link, &entry);
  }
  // After link-time optimisation, it is in another unit.
  read_unit(unit_of(entry));
  return entry;
}

StackFrame DebugInfo::describe(Dwarf_Die function) {
  Dwarf_Die entry = declaration_of(function);
  const auto [known, is_new] = described_.try_emplace(entry.addr);
  StackFrame& frame = known->second;
  if (!is_new) return frame;

  std::string name;
  for (int level = 0; level < most_levels; ++level) {
    // A lambda, or a member of a local class, counts as the function that it is written in.
    if (dwarf_tag(&entry) == DW_TAG_subprogram && !name.empty()) name.clear();
    if (const std::string own = text_of(entry, DW_AT_name); !own.empty())
      name.insert(0, function_name(own) + (name.empty() ? "" : "::"));
    const auto parent = parents_.find(entry.addr);
    if (parent == parents_.end()) break;
    entry = parent->second;
    if (dwarf_tag(&entry) == DW_TAG_subprogram) entry = declaration_of(function = entry);
  }
  // -g1 describes no classes or namespaces.
  const std::string symbol = text_of(function, DW_AT_linkage_name);
  if (name.find("::") == std::string::npos && symbol.starts_with("_Z"))
    name = function_name(symbol);
  return frame = {.function = {name, file_of(function, DW_AT_decl_file)},
                  .first_line = number_of(function, DW_AT_decl_line)};
}

const Dwarf_Die* DebugInfo::function_at(Address address) {
  const Dwarf_Die* unit = units_.find(address);
  if (unit == nullptr) return nullptr;
  read_unit(*unit);
  return functions_.find(address);
}

std::vector<Address> DebugInfo::tail_calls_in(Address address) {
  std::vector<Address> ends;
  if (const Dwarf_Die* function = function_at(address)) list_tail_calls(*function, 0, ends);
  return ends;
}

std::vector<StackFrame> DebugInfo::frames_at(Address address) {
  const Dwarf_Die* function = function_at(address);
  if (function == nullptr) return {};
  Dwarf_Die* unit = units_.find(address);

  std::vector frames{describe(*function)};
  // A line of another file, as from a macro or an included table, would mislead.
  const auto set_line = [&](const std::string& file, int line) {
    StackFrame& frame = frames.back();
    if (frame.function.file.empty()) frame.function.file = file;
    frame.line = file == frame.function.file && line > 0 ? line : frame.first_line;
  };
  for (std::optional scope = child_at(*function, address); scope;
       scope = child_at(*scope, address)) {
    if (dwarf_tag(&*scope) != DW_TAG_inlined_subroutine) continue;
    set_line(file_of(*scope, DW_AT_call_file), number_of(*scope, DW_AT_call_line));
    frames.push_back(describe(*scope));
  }
  Dwarf_Line* row = dwarf_getsrc_die(unit, address);
  int line = 0;
  dwarf_lineno(row, &line);
  set_line(path_in(*unit, dwarf_linesrc(row, nullptr, nullptr)), line);
  return frames;
}

}  // namespace perfd::sampling
