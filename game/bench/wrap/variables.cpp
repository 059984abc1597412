#include "game/bench/wrap/variables.hpp"

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {
namespace {

struct Bindings {
  /// How many libraries had been loaded at the last look.
  unsigned long long loads = 0;
  /// The places that should hold a variable's address, and hold a hook's.
  std::multimap<std::string_view, Word*> wrong;
  std::map<std::string_view, Word> variables;
};

template <typename Entry>
const Entry* table_of(std::span<const ElfW(Dyn)> dynamic, int tag) {
  const auto entry = std::ranges::find(dynamic, tag, &ElfW(Dyn)::d_tag);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return entry != dynamic.end() ? reinterpret_cast<const Entry*>(entry->d_un.d_ptr) : nullptr;
}

template <typename Value>
Value* address_in(const dl_phdr_info& library, Word offset) {
  return reinterpret_cast<Value*>(library.dlpi_addr + offset);  // NOLINT(performance-no-int-to-ptr)
}

void inspect(const dl_phdr_info& library, Bindings& bindings) {
  const std::span segments{library.dlpi_phdr, library.dlpi_phnum};
  const auto segment = std::ranges::find(segments, ElfW(Word){PT_DYNAMIC}, &ElfW(Phdr)::p_type);
  // The linker makes the table's addresses absolute only where it can write to it.
  if (segment == segments.end() || (segment->p_flags & PF_W) == 0) return;
  const std::span dynamic{address_in<const ElfW(Dyn)>(library, segment->p_vaddr),
                          segment->p_memsz / sizeof(ElfW(Dyn))};
  if (is_system_code(dynamic.data())) return;

  const auto* const symbols = table_of<ElfW(Sym)>(dynamic, DT_SYMTAB);
  const char* const names = table_of<char>(dynamic, DT_STRTAB);
  const auto bytes = reinterpret_cast<Word>(table_of<char>(dynamic, DT_RELASZ));
  for (const ElfW(Rela) & relocation :
       std::span{table_of<ElfW(Rela)>(dynamic, DT_RELA), bytes / sizeof(ElfW(Rela))}) {
    const ElfW(Sym)& symbol = symbols[ELF64_R_SYM(relocation.r_info)];
    if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT) continue;
    const std::string_view name = names + symbol.st_name;
    if (!is_of_graphics(name)) continue;
    if (symbol.st_shndx != SHN_UNDEF)
      bindings.variables.try_emplace(name, library.dlpi_addr + symbol.st_value);
    // A program's own copy of a variable holds the variable, and not its address.
    if (*library.dlpi_name != '\0' &&
        is_wrapper_code(*address_in<void*>(library, relocation.r_offset)))
      bindings.wrong.emplace(name, address_in<Word>(library, relocation.r_offset));
  }
}

}  // namespace

void give_back_variables() {
  static constinit std::atomic<unsigned long long> loads_seen = 0;
  Bindings bindings;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* found) {
        if (library->dlpi_adds == loads_seen) return 1;
        static_cast<Bindings*>(found)->loads = library->dlpi_adds;
        inspect(*library, *static_cast<Bindings*>(found));
        return 0;
      },
      &bindings);
  if (bindings.loads != 0) loads_seen = bindings.loads;

  for (const auto& [name, place] : bindings.wrong) {
    const auto variable = bindings.variables.find(name);
    char* const page =
        reinterpret_cast<char*>(place) - reinterpret_cast<Word>(place) % getpagesize();
    if (variable != bindings.variables.end() && mprotect(page, 1, PROT_READ | PROT_WRITE) == 0)
      *place = variable->second;
  }
}

}  // namespace perfd::wrap
