#include "perfd/process/sampling/module.hpp"

#include <algorithm>
#include <cstdlib>

#include <elfutils/libdwelf.h>
#include <fcntl.h>

namespace perfd::sampling {
namespace {

void for_each_section(Elf* elf, GElf_Word type, const auto& visit) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf, section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) != nullptr && header.sh_type == type)
      visit(elf_getdata(section, nullptr), header);
  }
}

std::optional<UnwindRule> read_rule(Dwarf_CFI* call_frames, Address address) {
  Dwarf_Frame* frame = nullptr;
  if (dwarf_cfi_addrframe(call_frames, address, &frame) != 0) return std::nullopt;
  const std::unique_ptr<Dwarf_Frame, decltype(&std::free)> owned{frame, std::free};
  Dwarf_Op* steps = nullptr;
  std::size_t count = 0;
  if (dwarf_frame_cfa(frame, &steps, &count) != 0 || count == 0) return std::nullopt;
  UnwindRule rule{{steps, steps + count}};
  for (int number = 0; number < Registers::count; ++number) {
    std::array<Dwarf_Op, 3> room;
    if (dwarf_frame_register(frame, number, room.data(), &steps, &count) == 0 && count > 0)
      rule.registers.emplace_back(number, UnwindRule::Expression{steps, steps + count});
  }
  return rule;
}

}  // namespace

Module::ElfFile::ElfFile(const std::filesystem::path& path)
    : descriptor{open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)}, elf{nullptr, elf_end} {
  elf_version(EV_CURRENT);
  elf.reset(elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr));
}

Module::Module(std::filesystem::path path)
    : path_{std::move(path)},
      file_{path_},
      call_frames_{dwarf_getcfi_elf(file_.elf.get()), dwarf_cfi_end} {
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(file_.elf.get(), index, &segment) != nullptr; ++index) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) != 0) segments_.push_back(segment);
  }
  GElf_Word checksum = 0;
  const char* link = file_.elf ? dwelf_elf_gnu_debuglink(file_.elf.get(), &checksum) : nullptr;
  for (const char* folder : {"", ".debug"}) {
    if (link != nullptr && !(debug_file_ && debug_file_->elf))
      debug_file_.emplace(path_.parent_path() / folder / link);
  }
}

std::optional<Address> Module::address_at(std::uint64_t file_offset) const {
  for (const GElf_Phdr& segment : segments_) {
    if (file_offset - segment.p_offset < segment.p_filesz)
      return file_offset - segment.p_offset + segment.p_vaddr;
  }
  return std::nullopt;
}

std::span<const unsigned char> Module::code_before(Address address, std::size_t bytes) const {
  std::size_t size = 0;
  const auto* image = reinterpret_cast<const unsigned char*>(elf_rawfile(file_.elf.get(), &size));
  for (const GElf_Phdr& segment : segments_) {
    const Address end = address - segment.p_vaddr;
    if (end >= bytes && end <= segment.p_filesz && segment.p_offset + end <= size)
      return {image + segment.p_offset + end - bytes, bytes};
  }
  return {};
}

const UnwindRule* Module::unwind_rule(Address address) {
  const auto [entry, is_new] = rules_.try_emplace(address);
  std::optional<UnwindRule>& rule = entry->second;
  if (is_new) rule = read_rule(call_frames_.get(), address);
  // A build without unwind tables has the same in its debug information.
  if (is_new && !rule) rule = read_rule(dwarf_getcfi(dwarf()), address);
  return rule ? &*rule : nullptr;
}

std::vector<Elf*> Module::files() const {
  std::vector files{file_.elf.get(), debug_file_ ? debug_file_->elf.get() : nullptr};
  std::erase(files, nullptr);
  return files;
}

const std::vector<Module::Symbol>& Module::symbols() {
  if (symbols_) return *symbols_;
  symbols_.emplace();
  for (Elf* elf : files()) {
    const auto read_table = [&](Elf_Data* table, const GElf_Shdr& header) {
      GElf_Sym symbol;
      for (int index = 0; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
        const char* name = elf_strptr(elf, header.sh_link, symbol.st_name);
        if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size > 0 && name != nullptr)
          symbols_->push_back({symbol.st_value, symbol.st_value + symbol.st_size, name});
      }
    };
    for (const GElf_Word type : {SHT_SYMTAB, SHT_DYNSYM}) for_each_section(elf, type, read_table);
  }
  // Of the names for one address, the shortest is the public one, and comes last.
  std::ranges::sort(*symbols_, {}, [](const Symbol& one) {
    return std::tuple{one.start, -std::ssize(one.name), one.name};
  });
  return *symbols_;
}

std::string_view Module::symbol_at(Address address) {
  const auto after = std::ranges::upper_bound(symbols(), address, {}, &Symbol::start);
  return after != symbols().begin() && address < after[-1].end ? after[-1].name : "";
}

std::optional<Branch> Module::branch_before(Address end) const {
  const auto code = code_before(end, longest_call);
  return code.empty() ? std::nullopt : last_branch(code.first<longest_call>(), end);
}

std::string_view Module::import_in(Address slot) {
  Elf* elf = file_.elf.get();
  const auto read_relocations = [&](Elf_Data* table, const GElf_Shdr& header) {
    Elf_Scn* section = elf_getscn(elf, header.sh_link);
    GElf_Shdr symbols;
    if (gelf_getshdr(section, &symbols) == nullptr) return;
    GElf_Rela entry;
    for (int index = 0; gelf_getrela(table, index, &entry) != nullptr; ++index) {
      GElf_Sym symbol;
      const int number = static_cast<int>(GELF_R_SYM(entry.r_info));
      if (number == 0 || !gelf_getsym(elf_getdata(section, nullptr), number, &symbol)) continue;
      if (const char* name = elf_strptr(elf, symbols.sh_link, symbol.st_name))
        imports_->emplace(entry.r_offset, name);
    }
  };
  if (!imports_) {
    imports_.emplace();
    for_each_section(elf, SHT_RELA, read_relocations);
  }
  return imports_->contains(slot) ? imports_->at(slot) : "";
}

Module::Callee Module::callee_before(Address end) {
  const std::optional<Branch> branch = branch_before(end);
  if (!branch) return {};
  if (branch->is_through_pointer) return {.imported = import_in(branch->target)};
  if (!symbol_at(branch->target).empty()) return {branch->target};
  for (const int length : stub_jump_ends) {
    const std::optional<Branch> jump = branch_before(branch->target + length);
    if (jump && jump->is_through_pointer) return {.imported = import_in(jump->target)};
  }
  return {};
}

std::optional<Address> Module::find_symbol(std::string_view name) {
  const auto found = std::ranges::find(symbols(), name, &Symbol::name);
  return found != symbols().end() ? std::optional{found->start} : std::nullopt;
}

bool Module::is_stripped() const {
  bool has_table = false;
  for (Elf* elf : files()) for_each_section(elf, SHT_SYMTAB, [&](auto...) { has_table = true; });
  return !has_table;
}

Dwarf* Module::dwarf() {
  if (!dwarf_) {
    dwarf_.emplace(nullptr, dwarf_end);
    for (Elf* elf : files()) {
      if (!*dwarf_) dwarf_->reset(dwarf_begin_elf(elf, DWARF_C_READ, nullptr));
    }
  }
  return dwarf_->get();
}

}  // namespace perfd::sampling
