// Two pictures that differ, as files for a person to look at.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>

#include "perfd/model/case.hpp"

namespace perfd::cli {

/// Where they go unless the user says otherwise.
std::filesystem::path usual_image_folder();

/// One that is not `taken`, and then is. A scene's name is the game's text, and must not choose
/// where a file goes.
std::string file_name_of(const Case& subject, std::set<std::string>& taken);

/// Writes two PNGs, and a third of their difference, to `stem` with each of the suffixes.
void write_image_files(const std::string& stem, std::span<const char* const, 3> suffixes,
                       const std::string& one, const std::string& other);

}  // namespace perfd::cli
