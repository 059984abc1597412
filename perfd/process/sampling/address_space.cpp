#include "perfd/process/sampling/address_space.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>

#include <fcntl.h>

namespace perfd::sampling {

AddressSpace::AddressSpace(pid_t process, Modules& modules)
    : process_{process},
      modules_{modules},
      memory_{open(fmt::format("/proc/{}/mem", process).c_str(), O_RDWR | O_CLOEXEC)} {
  read_mappings();
}

void AddressSpace::read_mappings() {
  mappings_.clear();
  std::ifstream maps{fmt::format("/proc/{}/maps", process_)};
  for (std::string line; std::getline(maps, line);) {
    Mapping mapping{};
    char may_run = '-';
    int path_start = 0;
    std::sscanf(line.c_str(), "%" SCNx64 "-%" SCNx64 " %*c%*c%c%*c %" SCNx64 " %*s %*s %n",
                &mapping.start, &mapping.end, &may_run, &mapping.file_offset, &path_start);
    if (may_run != 'x') continue;
    const std::string path = line.substr(path_start);
    const bool is_file = path.starts_with('/') && !path.ends_with(" (deleted)");
    if (is_file || path == "[vdso]")
      mapping.module = &modules_.try_emplace(path, path).first->second;
    mappings_.push_back(mapping);
  }
}

std::optional<CodePlace> AddressSpace::find_code(Address address) const {
  const auto mapping = std::ranges::upper_bound(mappings_, address, {}, &Mapping::end);
  if (mapping == mappings_.end() || address < mapping->start) return std::nullopt;
  if (mapping->module == nullptr) return CodePlace{};
  const Address offset = address - mapping->start + mapping->file_offset;
  return CodePlace{mapping->module, mapping->module->address_at(offset).value_or(0)};
}

CodePlace AddressSpace::place_of_code(Address address) {
  // A stack that is misread must not cost a reading of the maps at each sample.
  if (!find_code(address) && Clock::now() >= next_reading_) {
    read_mappings();
    next_reading_ = deadline_in(Seconds{0.002});
  }
  return find_code(address).value_or(CodePlace{});
}

std::optional<Address> AddressSpace::find_function(std::string_view name) const {
  std::optional<Address> in_c_library;
  for (const auto& [start, end, file_offset, module] : mappings_) {
    if (module == nullptr || module->path().filename().string().starts_with("ld-")) continue;
    const std::optional<Address> symbol = module->find_symbol(name);
    // A mapping starts on a page, which may be before its segment does.
    for (Address place = start; symbol && place < end; place += page_bytes / 16) {
      const std::optional<Address> known = module->address_at(file_offset + place - start);
      if (!known) continue;
      if (!module->path().filename().string().starts_with("libc.")) return place + *symbol - *known;
      in_c_library = place + *symbol - *known;
      break;
    }
  }
  return in_c_library;
}

std::optional<Address> AddressSpace::find_in_vdso(std::string_view bytes) const {
  for (const auto& [start, end, file_offset, module] : mappings_) {
    if (module == nullptr || module->path() != "[vdso]") continue;
    std::string code(end - start, '\0');
    if (pread(memory_.get(), code.data(), code.size(), static_cast<off_t>(start)) < 0) break;
    if (const std::size_t at = code.find(bytes); at != std::string::npos) return start + at;
  }
  return std::nullopt;
}

bool AddressSpace::write(Address address, std::span<const std::byte> bytes) {
  forget_memory();
  return pwrite(memory_.get(), bytes.data(), bytes.size(), static_cast<off_t>(address)) ==
         std::ssize(bytes);
}

std::optional<Address> AddressSpace::read_word(Address address) {
  const Address start = address - address % page_bytes;
  if (start != page_start_) {
    const bool is_read =
        pread(memory_.get(), page_.data(), page_bytes, static_cast<off_t>(start)) == page_bytes;
    page_start_ = is_read ? start : no_page;
    if (!is_read) return std::nullopt;
  }
  return page_[address % page_bytes / sizeof(Address)];
}

}  // namespace perfd::sampling
