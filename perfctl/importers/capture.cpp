#include "perfctl/importers/capture.hpp"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "perfd/formats/csv_reader.hpp"
#include "perfd/support/error.hpp"

namespace perfd::importers {
namespace {

/// Enough to hold any preamble, and the header after it.
constexpr std::size_t head_bytes = std::size_t{64} << 10U;

Capture read_stream(std::istream& file, const Wanted& wanted) {
  std::string head(head_bytes, '\0');
  file.read(head.data(), static_cast<std::streamsize>(head.size()));
  head.resize(file.gcount());
  if (file.bad() || (!file && !file.eof())) throw Error{"{}", std::strerror(errno)};

  const std::string_view text = without_byte_order_mark(head);
  if (text.find_first_not_of(" \t\r\n") == std::string_view::npos) throw Error{"it is empty"};
  if (text.starts_with("\x1F\x8B")) throw Error{"it is compressed; unpack it with gunzip"};
  if (text.find('\0') != std::string_view::npos) {
    throw Error{
        "it is not text in UTF-8; unpack an archive, export a binary trace as JSON, or save a "
        "table as CSV in UTF-8"};
  }
  // A title above a table may start with a bracket too.
  const std::size_t inside = text.find_first_not_of("[ \t\r\n");
  const bool is_json = inside != std::string_view::npos && text[inside] == '{';
  return is_json ? read_json_capture(text, file, wanted) : read_frame_log(text, file, wanted);
}

}  // namespace

Capture read_capture(std::istream& stream, const Wanted& wanted) {
  Capture capture = read_stream(stream, wanted);
  if (stream.bad()) throw Error{"{}", std::strerror(errno)};
  if (capture.takes.empty() && !capture.is_summary) {
    const std::vector<std::string>& caveats = capture.origin.caveats;
    throw Error{"it is from {}, but has no times{}", capture.origin.tool,
                caveats.empty() ? "" : ": " + caveats.front()};
  }
  return capture;
}

Capture read_capture(const std::filesystem::path& file, const Wanted& wanted) {
  try {
    std::ifstream stream{file, std::ios::binary};
    return read_capture(stream, wanted);
  } catch (const Error& error) {
    throw Error{"cannot import {}: {}", file.string(), error.what()};
  }
}

double FrameTally::admit(double time_ms) {
  constexpr double longest_ms = 1e12;
  if (!(time_ms >= 0 && time_ms <= longest_ms)) throw Error{"{} ms cannot be a time", time_ms};
  if (++count_ > max_frames) throw Error{"it is over the limit of {} frames", max_frames};
  return time_ms;
}

}  // namespace perfd::importers
