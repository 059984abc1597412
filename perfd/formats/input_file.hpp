// A scene's input, as text for a person to read, edit and commit. Each line starts with its frame:
//
//   120 down space
//   126 up space
//   130 move 320 200     # pixels from the window's top left
//   131 tap mouse_left   # down, and up 3 frames later
//   140 hold left 60     # down, and up 60 frames later
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/input.hpp"

namespace perfd {

constexpr std::size_t max_input_bytes = std::size_t{64} << 20U;
/// 46 hours.
constexpr int last_input_frame = 10'000'000;

/// Sorted by frame, and within a frame in the order of the lines. `origin` names the file.
std::vector<InputEvent> parse_input(std::string_view text, const std::string& origin);
std::vector<InputEvent> load_input(const std::filesystem::path& file);

/// One line for each event.
std::string serialize_input(std::span<const InputEvent> events);

}  // namespace perfd
