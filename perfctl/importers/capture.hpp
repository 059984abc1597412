// Reads what other tools have measured. Files are streamed, so memory follows their frames.
#pragma once

#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/run.hpp"

namespace perfd::importers {

constexpr std::size_t max_frames = 10'000'000;

/// What one file holds.
struct Capture {
  /// One round of one scene.
  struct Take {
    std::string scene;
    Series frames_ms;
  };

  Import origin;
  Machine machine;
  std::string renderer;
  std::vector<Take> takes;
};

/// Tells the format by the content. `process` is a name or an id, and picks among the processes of
/// a PresentMon table; empty means the busiest that is not the compositor.
Capture read_capture(std::istream& stream, const std::string& process);
Capture read_capture(const std::filesystem::path& file, const std::string& process);

// The two kinds of file. `head` is the start of one, and `rest` goes on from there.
Capture read_frame_log(std::string_view head, std::istream& rest, const std::string& process);
/// Of CapFrameX, Google Benchmark or hyperfine.
Capture read_json_capture(std::string_view head, std::istream& rest);

/// Counts a file's frames against the limit, and refuses what cannot be a time.
class FrameTally {
 public:
  double admit(double time_ms);

 private:
  std::size_t count_ = 0;
};

}  // namespace perfd::importers
