#include "perfd/formats/run_view.hpp"

#include <algorithm>
#include <ranges>

#include <nlohmann/json.hpp>

#include "perfd/formats/run_file.hpp"
#include "perfd/formats/schema.hpp"
#include "perfd/support/collect.hpp"
#include "schemas/schemas.hpp"

namespace perfd {
namespace {

/// As the schema says.
constexpr std::size_t max_cases_of_a_file = 10'000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

Run checked_header(Json fields) {
  static const Schema schema{schemas::run};
  static const Json some_cases = parse_json(
      R"([{"scene": "any", "size": "1x1", "rounds": [{"channels": {"frame_ms": [0]}}]}])");
  fields["cases"] = some_cases;
  schema.require(fields);
  JsonCursor::require(!fields.value("thinned", false));
  return read_run_header(fields);
}

void view_case(std::string_view text, const std::function<void(const CaseView&)>& visit) {
  JsonCursor cursor{text};
  visit(CaseView{cursor, CaseView::Checks::done_before});
}

}  // namespace

RunView::RunView(std::string_view text, std::string_view origin) {
  try {
    scan(text);
  } catch (const Error&) {
    // The parser and the validator have the last word, and can say what is wrong and where.
    Json json = parse_run_json(text, origin);
    if (json.value("thinned", false)) {
      thinned_ = std::make_shared<const Json>(std::move(json));
      return;
    }
    read_run(json, origin);
    // It is only unusual, as with a repeated key, and is no longer so once written out again.
    rewritten_ = to_text(json);
    scan(rewritten_);
  }
}

void RunView::scan(std::string_view text) {
  text_ = text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
  cases_.clear();
  JsonCursor cursor{text_};
  Json fields = Json::object();
  cursor.object([&](std::string_view key) {
    if (key != "cases") {
      fields[key] = cursor.any();
      return;
    }
    JsonCursor::require(cases_.empty());
    cursor.array([&] {
      const std::string_view start = cursor.rest();
      const CaseView view{cursor, CaseView::Checks::all};
      const bool is_new = cases_.emplace(view.subject(), start).second;
      JsonCursor::require(is_new && cases_.size() <= max_cases_of_a_file);
    });
  });
  JsonCursor::require(cursor.rest().empty() && !cases_.empty());
  header_ = checked_header(std::move(fields));
}

void RunView::for_each_case(const Visitor& visit) const {
  for (const std::string_view start : std::views::values(cases_)) {
    view_case(start, [&](const CaseView& view) {
      if (needs_whole_rounds()) return visit(view.subject(), view.load(), view);
      visit(view.subject(), view.outline(), view);
    });
  }
}

Run RunView::load() const {
  Run run = header_;
  for_each_case_in_file_order(
      [&](const CaseView& view) { run.cases[view.subject()] = view.load(); });
  return run;
}

void RunView::for_each_case_in_file_order(const std::function<void(const CaseView&)>& visit) const {
  std::vector<std::string_view> starts = collect(std::views::values(cases_));
  std::ranges::sort(starts, {}, &std::string_view::data);
  for (const std::string_view start : starts) view_case(start, visit);
}

}  // namespace perfd
