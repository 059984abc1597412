#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <elfutils/libdw.h>

#include "perfd/process/descriptor.hpp"
#include "perfd/process/sampling/cpu.hpp"

namespace perfd::sampling {

/// How to find a caller's registers, from one instruction.
struct UnwindRule {
  using Expression = std::vector<Dwarf_Op>;

  /// The stack pointer before the call.
  Expression frame_address;
  /// Those that the function has saved. The outermost saves no instruction pointer.
  std::vector<std::pair<int, Expression>> registers;
};

/// A program or a shared library. Its addresses are the file's own, wherever it is loaded.
class Module {
 public:
  /// One that cannot be read knows nothing but its path.
  explicit Module(std::filesystem::path path);

  const std::filesystem::path& path() const { return path_; }
  std::optional<Address> address_at(std::uint64_t file_offset) const;
  /// Empty if the file does not have that many.
  std::span<const unsigned char> code_before(Address address, std::size_t bytes) const;

  /// Null where there is none.
  const UnwindRule* unwind_rule(Address address);
  /// As the linker knows it. Empty where there is none.
  std::string_view symbol_at(Address address);
  /// What the call or the jump that ends at `end` is to: a function of this module, or a symbol of
  /// another. Neither, if it goes by a pointer of the game's.
  struct Callee {
    std::optional<Address> address;
    std::string_view imported;
  };
  Callee callee_before(Address end);
  std::optional<Address> find_symbol(std::string_view name);
  /// Whether it names only what it exports.
  bool is_stripped() const;
  /// Null if it was compiled without -g.
  Dwarf* dwarf();

 private:
  struct ElfFile {
    explicit ElfFile(const std::filesystem::path& path);

    Descriptor descriptor;
    std::unique_ptr<Elf, decltype(&elf_end)> elf;
  };
  struct Symbol {
    Address start, end;
    std::string_view name;
  };

  std::vector<Elf*> files() const;
  const std::vector<Symbol>& symbols();
  std::optional<Branch> branch_before(Address end) const;
  std::string_view import_in(Address slot);

  std::filesystem::path path_;
  ElfFile file_;
  /// What `objcopy --only-keep-debug` put beside it.
  std::optional<ElfFile> debug_file_;
  std::vector<GElf_Phdr> segments_;
  std::unique_ptr<Dwarf_CFI, decltype(&dwarf_cfi_end)> call_frames_;
  std::optional<std::unique_ptr<Dwarf, decltype(&dwarf_end)>> dwarf_;
  std::optional<std::vector<Symbol>> symbols_;
  std::optional<std::map<Address, std::string_view>> imports_;
  std::unordered_map<Address, std::optional<UnwindRule>> rules_;
};

/// By path. Each is read once, for all of a build's rounds.
using Modules = std::map<std::string, Module>;

/// An instruction. One that was generated while the game ran has no module.
struct CodePlace {
  Module* module = nullptr;
  Address address = 0;

  auto operator<=>(const CodePlace&) const = default;
};

}  // namespace perfd::sampling
