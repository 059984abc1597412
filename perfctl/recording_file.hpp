#pragma once

#include <filesystem>
#include <fstream>
#include <span>

#include "perfd/driver/recording.hpp"

namespace perfd::cli {

/// A scene's input file, while it is recorded anew. Input goes to a draft beside it as it is
/// played, so that not even a killed perfctl loses that, or the earlier recording.
class RecordingFile {
 public:
  /// Throws if it could not be written, before anybody has played for nothing.
  explicit RecordingFile(std::filesystem::path path);

  const std::filesystem::path& draft_path() const { return draft_path_; }
  bool has_earlier_recording() const { return exists(path_); }
  /// Whether the earlier recording says that `record` chose this number, and not a person.
  bool was_chosen_earlier(int skip_frames) const;

  void add_to_draft(std::span<const InputEvent> events);
  void discard_draft();
  /// `chosen_skip` is nothing if a person has set skip_frames.
  void save(const Recording& recording, const Case& subject, std::optional<int> chosen_skip);

 private:
  std::filesystem::path path_, draft_path_;
  std::ofstream draft_;
};

}  // namespace perfd::cli
