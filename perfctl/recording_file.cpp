#include "perfctl/recording_file.hpp"

#include <cstring>

#include <unistd.h>

#include "perfd/formats/file.hpp"
#include "perfd/formats/input_file.hpp"

namespace perfd::cli {
namespace {

std::string remark_on_choice(int skip_frames) {
  return fmt::format("# `perfctl record` chose skip_frames = {}.", skip_frames);
}

}  // namespace

RecordingFile::RecordingFile(std::filesystem::path path)
    : path_{std::move(path)}, draft_path_{path_.string() + ".new"} {
  std::error_code failure;
  create_directories(path_.parent_path(), failure);
  if (!failure && access(path_.parent_path().c_str(), W_OK) != 0)
    failure.assign(errno, std::generic_category());
  if (!failure && is_directory(path_)) failure = make_error_code(std::errc::is_a_directory);
  if (failure) throw Error{"cannot write {}: {}", path_.string(), failure.message()};
  // A draft that was left behind is somebody's play.
  for (int copy = 2; exists(draft_path_); ++copy)
    draft_path_ = fmt::format("{}.new{}", path_.string(), copy);
}

bool RecordingFile::was_chosen_earlier(int skip_frames) const {
  return has_earlier_recording() &&
         read_file(path_, max_input_bytes).find(remark_on_choice(skip_frames)) != std::string::npos;
}

void RecordingFile::add_to_draft(std::span<const InputEvent> events) {
  if (!draft_.is_open()) draft_.open(draft_path_);
  draft_ << serialize_input(events) << std::flush;
  if (!draft_) throw Error{"cannot write {}: {}", draft_path_.string(), std::strerror(errno)};
}

void RecordingFile::discard_draft() {
  if (!draft_.is_open()) return;
  draft_.close();
  remove(draft_path_);
}

void RecordingFile::save(const Recording& recording, const Case& subject,
                         std::optional<int> chosen_skip) {
  write_file(path_, fmt::format("# {}: {} frames, {} to a second.\n"
                                "# Each line is a frame, and then `down KEY`, `up KEY`, `tap KEY`, "
                                "`hold KEY FRAMES` or `move X Y`.\n{}{}",
                                to_string(subject), recording.frames(), ticks_per_second,
                                chosen_skip ? remark_on_choice(*chosen_skip) + '\n' : "",
                                serialize_input(recording.input)));
  discard_draft();
}

}  // namespace perfd::cli
