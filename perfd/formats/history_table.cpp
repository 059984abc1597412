#include "perfd/formats/history_table.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>

#include "perfd/core/error.hpp"
#include "perfd/core/text.hpp"
#include "perfd/formats/csv_reader.hpp"

namespace perfd {
namespace {

constexpr double largest_result = 1e15;

bool is_gap(const std::string& cell) {
  constexpr std::array gaps{"", "-", "nan", "na", "n/a", "#n/a", "null"};
  return std::find(gaps.begin(), gaps.end(), boost::to_lower_copy(cell)) != gaps.end();
}

class TableBuilder {
 public:
  void add_row(const CsvRow& row) {
    if (!has_header_) return read_header(row.cells);
    for (std::size_t index = 1; index < row.cells.size(); ++index) {
      if (is_gap(row.cells[index])) continue;
      if (index > table_.columns.size() || table_.columns[index - 1].name.empty()) {
        throw Error{"row {} has a value in column {}, which the header does not name", row.number,
                    index + 1};
      }
      HistoryTable::Column& column = table_.columns[index - 1];
      column.values.push_back(read_number(row, index));
      column.rows.push_back(table_.commits.size());
    }
    table_.commits.push_back(row.cells.front());
  }

  HistoryTable finish() {
    std::erase_if(table_.columns, [](const auto& column) { return column.name.empty(); });
    if (table_.columns.empty()) {
      throw Error{"it needs a header, with a column for the commit and one for each series"};
    }
    if (table_.commits.empty()) throw Error{"it has a header but no rows"};
    return std::move(table_);
  }

 private:
  void read_header(const std::vector<std::string>& cells) {
    has_header_ = true;
    std::set<std::string> names;
    for (std::size_t index = 1; index < cells.size(); ++index) {
      if (!cells[index].empty() && !names.insert(cells[index]).second) {
        throw Error{"two columns are named \"{}\"", abridged(cells[index], 80)};
      }
      table_.columns.push_back({cells[index]});
    }
  }

  double read_number(const CsvRow& row, std::size_t index) {
    std::string cell = row.cells[index];
    const auto complain = [&](std::string_view why) {
      return Error{"row {}, column \"{}\": \"{}\" {}", row.number,
                   abridged(table_.columns[index - 1].name, 80), abridged(row.cells[index], 40),
                   why};
    };
    // In a file with both marks, one of them must be separating thousands.
    if (const std::size_t at = cell.find_first_of(".,"); at != std::string::npos) {
      if (decimal_mark_ == 0) decimal_mark_ = row.separator == ',' ? '.' : cell[at];
      if (cell[at] != decimal_mark_) {
        throw complain(fmt::format("is ambiguous where the decimal mark is '{}'", decimal_mark_));
      }
      cell[at] = '.';
    }
    const std::optional<double> value = parse_number<double>(cell);
    if (!value || !(std::abs(*value) <= largest_result)) {
      throw complain("is not a plain number of up to 15 digits");
    }
    return *value;
  }

  HistoryTable table_;
  bool has_header_ = false;
  char decimal_mark_ = 0;
};

}  // namespace

HistoryTable parse_history_table(std::string_view text, std::string_view origin) {
  try {
    TableBuilder builder;
    read_csv(text, [&](const CsvRow& row) { builder.add_row(row); });
    return builder.finish();
  } catch (const Error& error) {
    throw Error{"{}: {}", origin, error.what()};
  }
}

}  // namespace perfd
