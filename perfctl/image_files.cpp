#include "perfctl/image_files.hpp"

#include <algorithm>
#include <cctype>

#include <fmt/core.h>

#include "perfctl/project.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/model/picture.hpp"

namespace perfd::cli {

std::filesystem::path usual_image_folder() {
  return cache_folder(config_folder()) / "images";
}

std::string file_name_of(const Case& subject, std::set<std::string>& taken) {
  std::string name = subject.scene.substr(0, 80);
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '_');
  if (subject.entities) name += fmt::format("-{}", *subject.entities);
  name += '-' + to_string(subject.size);
  while (!taken.insert(name).second) name += '_';
  return name;
}

void write_image_files(const std::string& stem, std::span<const char* const, 3> suffixes,
                       const std::string& one, const std::string& other) {
  create_directories(std::filesystem::path{stem}.parent_path());
  write_file(stem + suffixes[0], one);
  write_file(stem + suffixes[1], other);
  write_file(stem + suffixes[2],
             highlight_changes(Picture::decode(one), Picture::decode(other)).to_png());
}

}  // namespace perfd::cli
