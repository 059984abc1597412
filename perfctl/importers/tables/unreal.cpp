// Unreal's CSV profiler. A stat that first appears in mid-capture widens the rows from there on,
// and gets its name only when the header comes again at the end, above a row of `[key],value`
// pairs.
#include <algorithm>
#include <array>
#include <map>

#include <boost/algorithm/string.hpp>

#include "perfctl/importers/tables/frame_log.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

/// Empty for a stat that is none of ours.
std::string channel_for(const std::string& stat) {
  constexpr std::array<std::pair<const char*, const char*>, 7> channels{
      {{"FrameTime", "frame_ms"},
       {"GameThreadTime", "game_thread_ms"},
       {"RenderThreadTime", "render_thread_ms"},
       {"RHIThreadTime", "rhi_thread_ms"},
       {"GPUTime", "gpu_ms"},
       {"RHI/DrawCalls", "draw_calls"},
       {"RHI/PrimitivesDrawn", "primitives"}}};
  for (const auto& [theirs, ours] : channels) {
    if (boost::iequals(stat, theirs)) return ours;
  }
  return {};
}

std::string scope_for(const std::string& stat) {
  constexpr std::string_view exclusive = "Exclusive/";
  // A thread that waits longer is not the one that got slower.
  if (boost::icontains(stat, "/EventWait") || !is_series_name(stat)) return {};
  if (boost::istarts_with(stat, exclusive)) return stat.substr(exclusive.size());
  return boost::istarts_with(stat, "GPU/") ? stat : "";
}

class UnrealLog final : public FrameLog {
 public:
  explicit UnrealLog(Columns columns) : columns_{std::move(columns)}, width_{columns_.size()} {
    capture_.origin = {"Unreal", "FrameTime"};
    for (std::size_t column = 0; column < width_; ++column) {
      if (is_wanted_column(column)) values_[column];
    }
  }

  std::optional<std::size_t> width() const override { return rows_.empty() ? width_ : SIZE_MAX; }

  bool take_trailer(const CsvRow& row) override {
    const auto has = [&](std::string_view key) { return std::ranges::count(row.cells, key) > 0; };
    if (has("[HasHeaderRowAtEnd]") || has("[platform]")) {
      read_metadata(row.cells);
    } else if (!row.cells.front().empty() && boost::iequals(row.cells.front(), columns_.name(0))) {
      columns_ = Columns{row.cells};
    } else if (row.cells.size() < columns_.size() &&
               row.cells.back().find('\n') != std::string::npos) {
      throw Error{"row {} has a quote that is not closed", row.number};
    } else {
      return false;
    }
    has_ended_ = true;
    return true;
  }

  void add_row(const CsvRow& row) override {
    if (has_ended_)
      throw Error{"it comes after the closing header; give each capture its own file"};
    if (frame_time_ && columns_.number(row, *frame_time_).value_or(0) == 0)
      return without_time_.add(row);
    for (; width_ < filled_width(row.cells); ++width_) values_[width_].resize(rows_.size());
    rows_.push_back(row.number);
    if (rows_.size() * values_.size() > max_values)
      throw Error{"it is over the limit of {} numbers", max_values};
    for (auto& [column, values] : values_) {
      const std::optional<double> value =
          column < row.cells.size() ? columns_.number(row, column) : std::nullopt;
      if (!value) first_gaps_.try_emplace(column, row.number);
      values.push_back(value.value_or(0));
    }
  }

  Capture finish() override {
    Capture::Take take{.rows = std::move(rows_)};
    for (auto& [column, values] : values_) {
      if (is_wanted_column(column)) add_stat(columns_.name(column), std::move(values), take);
    }
    if (has_ended_ && width_ > columns_.size()) {
      throw Error{
          "a row has {} cells where {} belong; decimal commas need semicolons between cells",
          width_, columns_.size()};
    }
    if (width_ > columns_.size()) {
      capture_.origin.caveats.push_back(
          fmt::format("it has no closing header, as when the game is killed, so {} left out",
                      counted(width_ - columns_.size(), "late column") +
                          (width_ - columns_.size() == 1 ? " was" : " were")));
    }
    without_time_.report(capture_.origin.caveats);
    report_gaps();
    if (take.rows.empty()) return capture_;
    if (!take.channels.contains("frame_ms")) throw Error{"it has no FrameTime"};
    take.frames_ms = std::move(take.channels.extract("frame_ms").mapped());
    if (take.scopes.size() > max_scopes) throw Error{"it has over {} scopes", max_scopes};
    for (const double time_ms : take.frames_ms) tally_.admit(time_ms);
    capture_.takes.push_back(std::move(take));
    return std::move(capture_);
  }

 private:
  bool is_wanted_column(std::size_t column) const {
    if (column >= columns_.size()) return false;
    return !channel_for(columns_.name(column)).empty() || !scope_for(columns_.name(column)).empty();
  }

  static void add_stat(const std::string& stat, Series values, Capture::Take& take) {
    // A timer that the platform lacks.
    if (std::ranges::all_of(values, [](double value) { return value == 0; })) return;
    const std::string channel = channel_for(stat);
    // A time that is what others leave over can be rounded to below 0.
    for (double& value : values) value = channel == "frame_ms" ? value : std::max(value, 0.0);
    if (!channel.empty()) {
      take.channels.emplace(channel, std::move(values));
      return;
    }
    // Threads may share a name.
    Series& sum = take.scopes.try_emplace(scope_for(stat), values.size()).first->second;
    std::ranges::transform(sum, values, sum.begin(), std::plus{});
  }

  /// Unreal itself writes 0 for a stat that a frame lacks.
  void report_gaps() {
    std::erase_if(first_gaps_, [&](const auto& gap) { return !is_wanted_column(gap.first); });
    if (first_gaps_.empty()) return;
    const auto [column, row] = *first_gaps_.begin();
    capture_.origin.caveats.push_back(
        fmt::format("cells with no number count as 0, in {}: first {}, at row {}",
                    counted(first_gaps_.size(), "column"), columns_.name(column), row));
  }

  void read_metadata(const std::vector<std::string>& cells) {
    const auto value_of = [&](const char* key) {
      const auto found = std::find(cells.begin(), cells.end() - 1, key);
      return found != cells.end() - 1 ? boost::trim_copy(found[1]) : "";
    };
    // `AuthenticAMD|AMD Ryzen 9`.
    const std::string cpu = value_of("[cpu]");
    capture_.machine = {.cpu = cpu.substr(cpu.find('|') + 1), .os = value_of("[os]")};
    capture_.renderer = value_of("[gpu]");
  }

  Columns columns_;
  /// Of the widest row so far.
  std::size_t width_;
  std::optional<std::size_t> frame_time_ = columns_.find("FrameTime");
  RowsWithoutTime without_time_;
  bool has_ended_ = false;
  /// By column: those that we want, and those that have no name yet.
  std::map<std::size_t, Series> values_;
  /// By column, the first row that has no number in it.
  std::map<std::size_t, std::size_t> first_gaps_;
  std::vector<std::uint32_t> rows_;
  Capture capture_;
  FrameTally tally_;
};

}  // namespace

std::unique_ptr<FrameLog> unreal_log(Columns columns) {
  return std::make_unique<UnrealLog>(std::move(columns));
}

}  // namespace perfd::importers
