#include "perfd/formats/history_table.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <boost/algorithm/string.hpp>
#include <fmt/format.h>

#include "perfd/formats/date_order.hpp"
#include "perfd/formats/history_layout.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t rows_to_find_the_header = 100, shortest_hash = 7;

bool is_label_of_totals(std::string_view cell) {
  return is_one_of(cell, {"grand total", "sum", "min", "minimum", "max", "maximum", "count",
                          "overall", "summary"}) ||
         is_one_of(cell.substr(0, cell.find(' ')), {"total", "totals", "subtotal", "average", "avg",
                                                    "mean", "median", "std", "stdev", "stddev"});
}

/// In seconds or in milliseconds, from 2001 to 2049.
bool may_be_unix_time(std::string_view cell) {
  return (cell.size() == 10 || cell.size() == 13) && cell >= "10" && cell < "25";
}

/// A column, until it is known whether it is a series.
class ColumnDraft {
 public:
  explicit ColumnDraft(const std::string& name)
      : series{name},
        is_named_date_{is_name_of_dates(name)},
        may_be_moments_{hints_at_time(name)} {}

  void add(const CsvRow& row, const std::string& cell, std::size_t commit, CsvNumbers& reader) {
    const bool is_number = !is_named_date_ && looks_like_number(cell);
    // A zero may stand for a time that is not known.
    const bool is_candidate = is_number && may_be_moments_ && cell != "0";
    // One such number shows that the others were durations too.
    if (is_candidate && !may_be_unix_time(cell)) {
      may_be_moments_ = false;
      dates.forget_unix_times();
    } else if (is_candidate || is_named_date_) {
      if (const auto moment = parse_number<std::int64_t>(cell))
        dates.take_unix_time(static_cast<double>(*moment));
    }
    if (is_number) {
      ++numbers_;
    } else {
      dates.take(cell);
      words_.emplace_back(commit, std::hash<std::string>{}(cell));
    }
    if (!fault.empty()) return;
    try {
      if (!is_number) throw Error{"\"{}\" is not a number", abridged(cell, 40)};
      series.values.push_back(reader.read(cell, row.separator).value());
      series.rows.push_back(commit);
    } catch (const Error& error) {
      fault = fmt::format("row {}, column \"{}\": {}", row.number, abridged(series.name, 80),
                          error.what());
    }
  }

  bool is_series() const {
    return (words_.empty() || numbers_ > words_.size()) && !dates.rises() && !dates.falls();
  }
  bool is_of_dates() const { return is_named_date_ || (dates.has_dates() && !is_series()); }

  /// Whether it has a few names, such as those of scenes, and most commits have a row for several.
  bool divides(std::span<const std::string> commits) const {
    std::map<std::string_view, std::size_t> first_words;
    std::set<std::size_t> names;
    std::size_t others = 0;
    for (const auto& [commit, word] : words_) {
      if (names.insert(word).second && 5 * names.size() > commits.size()) return false;
      others += first_words.try_emplace(commits[commit], word).first->second != word ? 1 : 0;
    }
    return 2 * others > first_words.size();
  }

  HistoryTable::Column series;
  /// Its first cell that a series cannot have.
  std::string fault;
  DateOrder dates;

 private:
  bool is_named_date_, may_be_moments_;
  std::size_t numbers_ = 0;
  /// Of each cell that is no number, its commit's index and its own hash.
  std::vector<std::pair<std::size_t, std::size_t>> words_;
};

class HistoryReader {
 public:
  /// `sample` is any later row.
  HistoryReader(const CsvRow& header, const CsvRow& sample) : header_{header.cells} {
    std::set<std::string> names;
    const auto is_result = [](const std::string& cell) {
      return looks_like_number(cell) && cell.find_first_of(".,") != std::string::npos;
    };
    if (std::ranges::any_of(header_, is_result) &&
        std::ranges::none_of(header_, is_name_of_commits))
      throw Error{"it needs a header, but row {} has results", header.number};
    for (const std::string& name : header_) {
      if (!name.empty() && !drafts_.empty() && !names.insert(name).second)
        throw Error{"two columns are named \"{}\"", abridged(name, 80)};
      drafts_.emplace_back(name);
    }
    const std::size_t named = std::ranges::find_if(header_, is_name_of_commits) - header_.begin();
    // It may be a benchmark of hashing.
    if (named < std::min(header_.size(), sample.cells.size()) &&
        sample.cells[named].find_first_of(".,") == std::string::npos)
      commit_column_ = named;
  }

  void add_row(const CsvRow& row) {
    // Files get joined.
    if (row.cells == header_) return;
    // Beside a hash, `Max` is an author.
    if (is_label_of_totals(commit_of(row)) ||
        (commit_of(row).size() < shortest_hash && is_label_of_totals(row.cells.front())))
      return leave_out_totals(row);
    const bool is_of_units = table_.commits.empty() && std::ranges::any_of(row.cells, is_unit) &&
                             std::ranges::none_of(row.cells, looks_like_number);
    if (is_of_units) return;
    if (unlabelled_) add_commit(*std::exchange(unlabelled_, std::nullopt));
    // Totals need no label if they come last.
    if (commit_of(row).empty()) {
      unlabelled_ = row;
    } else {
      add_commit(row);
    }
  }

  HistoryTable finish() {
    if (unlabelled_) leave_out_totals(*unlabelled_);
    if (drafts_.size() < 2 ||
        std::ranges::all_of(header_.begin() + 1, header_.end(), &std::string::empty))
      throw Error{"it needs a header, with a column for the commit and one for each series"};
    if (table_.commits.empty()) throw Error{"it has a header but no rows"};

    std::vector<std::string> left_out;
    for (std::size_t index = 0; index < drafts_.size(); ++index) {
      ColumnDraft& draft = drafts_[index];
      if (index == commit_column_ || draft.series.name.empty()) continue;
      if (!draft.is_series()) {
        require_one_row_a_commit(draft);
        left_out.push_back(abridged(draft.series.name, 80));
      } else if (draft.fault.empty()) {
        table_.columns.push_back(std::move(draft.series));
      } else {
        throw Error{"{}", draft.fault};
      }
    }
    const std::string names = abridged(boost::join(left_out, ", "), 500);
    if (table_.columns.empty()) throw Error{"it has no column of numbers, but only {}", names};
    if (!left_out.empty())
      table_.notes.push_back("Left out the columns that are no series: " + names);
    if (totals_ > 0) {
      table_.notes.push_back(
          fmt::format("Left out row {}{}, of totals", first_total_,
                      totals_ > 1 ? fmt::format(" and {} more", totals_ - 1) : ""));
    }
    put_oldest_first();
    return std::move(table_);
  }

 private:
  std::string_view commit_of(const CsvRow& row) const {
    return commit_column_ < row.cells.size() ? row.cells[commit_column_] : std::string_view{};
  }

  void add_commit(const CsvRow& row) {
    for (std::size_t index = 0; index < row.cells.size(); ++index) {
      const std::string& cell = row.cells[index];
      if (CsvNumbers::is_gap(cell)) continue;
      if (index == commit_column_) {
        drafts_[index].dates.take(cell);
      } else if (index < drafts_.size() && !header_[index].empty()) {
        drafts_[index].add(row, cell, table_.commits.size(), numbers_);
      } else if (index > 0) {
        throw Error{"row {} has a value in column {}, which the header does not name", row.number,
                    index + 1};
      }
    }
    table_.commits.emplace_back(commit_of(row));
  }

  /// Results of several scenes, taken as one series, would hide each one's steps.
  void require_one_row_a_commit(const ColumnDraft& text) const {
    const bool has_days_for_commits = drafts_[commit_column_].dates.has_dates();
    if (has_days_for_commits || text.is_of_dates() || !text.divides(table_.commits)) return;
    throw Error{
        "its commits have a row for each \"{}\"; give each a column of its own, as a pivot table "
        "does",
        abridged(text.series.name, 80)};
  }

  void leave_out_totals(const CsvRow& row) {
    if (totals_++ == 0) first_total_ = row.number;
  }

  /// `git log` lists the newest first, and each regression would then pass for a gain.
  void put_oldest_first() {
    const auto any = [&](const auto& holds) { return std::ranges::any_of(drafts_, holds); };
    if (any([](const ColumnDraft& draft) { return draft.dates.rises(); })) return;
    if (!any([](const ColumnDraft& draft) { return draft.dates.falls(); })) {
      if (any(&ColumnDraft::is_of_dates))
        table_.notes.emplace_back(
            "Its dates show no order, so the first row is taken as the oldest");
      return;
    }
    table_.notes.emplace_back("Its dates go backwards, so it was read from the bottom up");
    std::ranges::reverse(table_.commits);
    for (HistoryTable::Column& column : table_.columns) {
      std::ranges::reverse(column.values);
      std::ranges::reverse(column.rows);
      for (std::size_t& row : column.rows) row = table_.commits.size() - 1 - row;
    }
  }

  std::vector<std::string> header_;
  std::size_t commit_column_ = 0;
  std::vector<ColumnDraft> drafts_;
  std::optional<CsvRow> unlabelled_;
  std::size_t totals_ = 0, first_total_ = 0;
  CsvNumbers numbers_;
  HistoryTable table_;
};

}  // namespace

HistoryTable parse_history_table(std::string_view text, std::string_view origin) {
  try {
    std::vector<CsvRow> first_rows;
    std::optional<HistoryReader> reader;
    const auto start = [&] {
      if (first_rows.empty()) first_rows.emplace_back();
      const std::size_t header = find_header(first_rows);
      reader.emplace(first_rows[header], first_rows[(header + first_rows.size()) / 2]);
      for (const CsvRow& row : std::span{first_rows}.subspan(header + 1)) reader->add_row(row);
    };
    const auto visit = [&](const CsvRow& row) {
      if (reader) return reader->add_row(row);
      first_rows.push_back(row);
      if (first_rows.size() == rows_to_find_the_header) start();
    };
    read_csv(text, visit, {.separator = separator_of_table(text)});
    if (!reader) start();
    return reader->finish();
  } catch (const Error& error) {
    throw Error{"{}: {}", origin, error.what()};
  }
}

}  // namespace perfd
