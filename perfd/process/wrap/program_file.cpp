#include "perfd/process/wrap/program_file.hpp"

#include <memory>

#include <fcntl.h>
#include <fmt/core.h>
#include <gelf.h>
#include <sys/stat.h>

#include "perfd/process/descriptor.hpp"

namespace perfd {
namespace {

bool names_a_loader(Elf* elf) {
  GElf_Phdr segment{};
  for (int index = 0; gelf_getphdr(elf, index, &segment) != nullptr; ++index) {
    if (segment.p_type == PT_INTERP) return true;
  }
  return false;
}

}  // namespace

std::optional<std::string> why_not_preloadable(const std::filesystem::path& program) {
  const std::string name = program.filename();
  struct stat status{};
  // The loader may itself be run, and has no other.
  if (stat(program.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      (status.st_mode & S_IXUSR) == 0 || name.find(".so") != std::string::npos)
    return std::nullopt;
  elf_version(EV_CURRENT);
  const Descriptor file{open(program.c_str(), O_RDONLY | O_CLOEXEC)};
  const std::unique_ptr<Elf, decltype(&elf_end)> elf{elf_begin(file.get(), ELF_C_READ, nullptr),
                                                     elf_end};
  if (elf_kind(elf.get()) != ELF_K_ELF) return std::nullopt;

  if (gelf_getclass(elf.get()) == ELFCLASS32)
    return fmt::format("{} is a 32-bit program, and the wrapper is 64-bit; build it as 64-bit",
                       name);
  if (!names_a_loader(elf.get())) {
    return fmt::format(
        "{} is linked statically, so the wrapper cannot be loaded into it; link it without "
        "-static, "
        "or give it an adapter",
        name);
  }
  return std::nullopt;
}

}  // namespace perfd
