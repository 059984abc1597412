#include "perfd/formats/case_view.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/formats/base64.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/formats/json_numbers.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/formats/schema.hpp"
#include "schemas/schemas.hpp"

namespace perfd {
namespace {

// The validator would take most of the time over the rounds, so they are held to the schema here.
// A test holds this to the validator.
constexpr std::size_t max_rounds = 1000;
constexpr std::size_t max_channels = 257;
constexpr double largest_amount = 1e15;

const SeriesView* find_series(std::span<const SeriesView> all, std::string_view name) {
  const auto found = std::ranges::lower_bound(all, name, {}, &SeriesView::name);
  return found != all.end() && found->name == name ? &*found : nullptr;
}

const SeriesView* find_series(const RoundView& round, const Metric& metric) {
  if (metric.is_channel()) return find_series(round.channels, metric.series);
  if (const SeriesView* scope = find_series(round.scopes, metric.series)) return scope;
  const bool is_phase = std::ranges::count(phases, metric.series) > 0;
  return is_phase ? find_series(round.channels, metric.series + "_ms") : nullptr;
}

bool have_same_names(std::span<const SeriesView> some, std::span<const SeriesView> others) {
  return std::ranges::equal(some, others, {}, &SeriesView::name, &SeriesView::name);
}

void view_series(JsonCursor& cursor, std::size_t most, std::vector<SeriesView>& all) {
  JsonCursor::require(all.empty());
  cursor.object([&](std::string_view name) {
    JsonCursor::require(all.size() < most && is_series_name(name));
    all.push_back({name, cursor.flat_array()});
  });
  if (!std::ranges::is_sorted(all, {}, &SeriesView::name))
    std::ranges::sort(all, {}, &SeriesView::name);
  JsonCursor::require(std::ranges::adjacent_find(all, {}, &SeriesView::name) == all.end());
}

Size read_framebuffer(std::string_view text) {
  JsonCursor::require(!text.starts_with('0') && text.find("x0") == std::string_view::npos);
  return Size::parse(text);
}

std::string_view read_state_hash(std::string_view text) {
  // The limit is in characters, of which there may be fewer.
  static const Schema schema{schemas::run, "text"};
  if (text.size() > max_text_bytes) schema.require(text);
  return text;
}

void read_round_field(JsonCursor& cursor, std::string_view key, Round& round) {
  for (const auto& [field, name] : amount_keys) {
    if (key != name) continue;
    const double amount = cursor.number();
    JsonCursor::require(amount >= 0 && amount <= largest_amount);
    round.*field = amount;
    return;
  }
  if (key == "framebuffer") {
    round.framebuffer = read_framebuffer(cursor.string());
  } else if (key == "state_hash") {
    round.state_hash = read_state_hash(cursor.string());
  } else if (key == "launched_second") {
    round.launched_second = cursor.boolean();
  } else if (key == "crowded") {
    round.crowded = cursor.boolean();
  } else {
    cursor.any();
  }
}

void check_case_fields(Json fields) {
  static const Schema schema{schemas::run, "case"};
  static const Json some_rounds = parse_json(R"([{"channels": {"frame_ms": [0]}}])");
  fields["rounds"] = some_rounds;
  schema.require(fields);
}

void check_series(const SeriesView& series, bool is_time, std::size_t frames) {
  std::size_t count = 0;
  read_json_numbers(series.text, [&](std::span<const double> block) {
    for (const double value : block) JsonCursor::require(is_plausible(value, is_time));
    count += block.size();
  });
  JsonCursor::require(count == frames);
}

NamedSeries load_series(std::span<const SeriesView> all, std::size_t frames) {
  NamedSeries loaded;
  for (const SeriesView& one : all) loaded.emplace(one.name, stream_of(one, frames).copy());
  return loaded;
}

void read_zeros(std::size_t count, const BlockVisitor& visit) {
  static constexpr std::array<double, 512> zeros{};
  for (std::size_t done = 0; done < count; done += zeros.size())
    visit({zeros.data(), std::min(count - done, zeros.size())});
}

/// A copy may take a few MiB, or half as much as the text. A counter's would take four times that.
bool may_copy(std::size_t numbers, std::size_t text_bytes) {
  return numbers * sizeof(double) <= std::max(std::size_t{8} << 20U, text_bytes / 2);
}

}  // namespace

CaseView::CaseView(JsonCursor& cursor, Checks checks) {
  Json fields = Json::object();
  cursor.object([&](std::string_view key) {
    for (const auto& [pace, name] : pace_keys) {
      if (key == name) return read_rounds(cursor, pace);
    }
    if (key == "picture") {
      picture_ = cursor.string();
    } else {
      fields[key] = cursor.any();
    }
  });
  if (checks == Checks::all) {
    check_case_fields(fields);
    check_frames();
    from_base64(picture_);
  }
  subject_ = read_case_fields(fields);
  outline_.parting = read_parting(fields);
  for (const Pace pace : all_paces) {
    for (Round& round : outline_.at(pace)) {
      if (round.framebuffer == Size{}) round.framebuffer = subject_.size;
    }
  }
}

void CaseView::read_rounds(JsonCursor& cursor, Pace pace) {
  std::vector<RoundView>& views = rounds_[static_cast<std::size_t>(pace)];
  JsonCursor::require(views.empty());
  cursor.array([&] {
    JsonCursor::require(views.size() < max_rounds);
    Round& round = outline_.at(pace).emplace_back();
    RoundView view;
    if (!views.empty()) {
      view.channels.reserve(views.back().channels.size());
      view.scopes.reserve(views.back().scopes.size());
    }
    cursor.object([&](std::string_view key) {
      if (key == "channels") return view_series(cursor, max_channels, view.channels);
      if (key == "scopes") return view_series(cursor, max_scopes, view.scopes);
      read_round_field(cursor, key, round);
    });
    const SeriesView* frame_ms = find_series(view.channels, "frame_ms");
    JsonCursor::require(frame_ms != nullptr);
    view.frames = count_json_numbers(frame_ms->text);
    views.push_back(std::move(view));
  });
  JsonCursor::require(!views.empty());
}

void CaseView::check_frames() const {
  JsonCursor::require(!shown().empty());
  for (const std::vector<RoundView>& of_pace : rounds_) {
    for (const auto& [frames, channels, scopes] : of_pace) {
      JsonCursor::require(have_same_names(channels, shown().front().channels));
      for (const SeriesView& one : channels) check_series(one, holds_times(one.name), frames);
      for (const SeriesView& one : scopes) check_series(one, true, frames);
    }
  }
}

CaseRecord CaseView::load() const {
  CaseRecord record = outline_;
  record.picture = from_base64(picture_);
  for (const Pace pace : all_paces) {
    auto view = rounds(pace).begin();
    for (Round& round : record.at(pace)) {
      round.channels = load_series(view->channels, view->frames);
      round.scopes = load_series(view->scopes, view->frames);
      ++view;
    }
  }
  return record;
}

std::set<std::string> CaseView::channels() const {
  std::set<std::string> names;
  for (const SeriesView& channel : shown().front().channels) names.emplace(channel.name);
  return names;
}

std::set<std::string> CaseView::scopes() const {
  std::set<std::string> names;
  std::span<const SeriesView> previous;
  for (const RoundView& round : shown()) {
    if (have_same_names(round.scopes, std::exchange(previous, round.scopes))) continue;
    for (const SeriesView& scope : round.scopes) names.emplace(scope.name);
  }
  return names;
}

Stream CaseView::read(const Metric& metric, std::size_t first, std::size_t count) const {
  // The text is empty where a round lacks the scope.
  std::vector<std::pair<std::string_view, std::size_t>> parts;
  parts.reserve(count);
  std::size_t size = 0, text_bytes = 0;
  for (const RoundView& round : std::span{shown()}.subspan(first, count)) {
    const SeriesView* series = find_series(round, metric);
    parts.emplace_back(series != nullptr ? series->text : "", round.frames);
    size += round.frames;
    text_bytes += parts.back().first.size();
  }
  return {size, may_copy(size, text_bytes), [all = std::move(parts)](const BlockVisitor& visit) {
            for (const auto& [text, frames] : all)
              text.empty() ? read_zeros(frames, visit) : read_json_numbers(text, visit);
          }};
}

Stream stream_of(const SeriesView& series, std::size_t frames) {
  return {frames, may_copy(frames, series.text.size()),
          [text = series.text](const BlockVisitor& visit) { read_json_numbers(text, visit); }};
}

}  // namespace perfd
