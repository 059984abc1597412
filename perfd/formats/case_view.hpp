// One case of a run file, with its frames left where they are in the text.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>
#include <vector>

#include "perfd/formats/json_cursor.hpp"
#include "perfd/model/case_source.hpp"

namespace perfd {

struct SeriesView {
  std::string_view name;
  /// The JSON array.
  std::string_view text;
};

struct RoundView {
  std::size_t frames = 0;
  /// Each in the order of their names.
  std::vector<SeriesView> channels, scopes;
};

/// It lasts as long as the cursor that it was read from, and that cursor's text.
class CaseView final : public CaseFrames {
 public:
  /// The costly checks are needed only the first time that a case is read.
  enum class Checks { all, done_before };

  /// Throws, with little to say, at all that `parse_run_json` or `read_run` would refuse, and at a
  /// repeated key that holds frames.
  CaseView(JsonCursor& cursor, Checks checks);

  const Case& subject() const { return subject_; }
  const std::vector<RoundView>& rounds(Pace pace) const {
    return rounds_[static_cast<std::size_t>(pace)];
  }
  /// Without the picture, and with no series in its rounds.
  const CaseRecord& outline() const { return outline_; }
  CaseRecord load() const;

  std::set<std::string> channels() const override;
  std::set<std::string> scopes() const override;
  std::size_t frame_count(std::size_t round) const override { return shown()[round].frames; }
  Stream read(const Metric& metric, std::size_t first, std::size_t count) const override;

 private:
  void read_rounds(JsonCursor& cursor, Pace pace);
  void check_frames() const;
  const std::vector<RoundView>& shown() const { return rounds(outline_.nearest(Pace::alone)); }

  Case subject_;
  CaseRecord outline_;
  std::string_view picture_;
  std::array<std::vector<RoundView>, all_paces.size()> rounds_;
};

/// The numbers of one series of a round that has been checked.
Stream stream_of(const SeriesView& series, std::size_t frames);

}  // namespace perfd
