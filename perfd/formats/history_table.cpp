#include "perfd/formats/history_table.hpp"

#include <set>

#include "perfd/formats/csv_reader.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

void read_header(const CsvRow& row, HistoryTable& table) {
  std::set<std::string> names;
  for (const std::string& name : std::span{row.cells}.subspan(1)) {
    if (!name.empty() && !names.insert(name).second) {
      throw Error{"two columns are named \"{}\"", abridged(name, 80)};
    }
    table.columns.push_back({name});
  }
}

void read_commit_row(const CsvRow& row, CsvNumbers& numbers, HistoryTable& table) {
  for (std::size_t index = 1; index < row.cells.size(); ++index) {
    if (CsvNumbers::is_gap(row.cells[index])) continue;
    if (index > table.columns.size() || table.columns[index - 1].name.empty()) {
      throw Error{"row {} has a value in column {}, which the header does not name", row.number,
                  index + 1};
    }
    HistoryTable::Column& column = table.columns[index - 1];
    try {
      column.values.push_back(numbers.read(row.cells[index], row.separator).value());
    } catch (const Error& error) {
      throw Error{"row {}, column \"{}\": {}", row.number, abridged(column.name, 80), error.what()};
    }
    column.rows.push_back(table.commits.size());
  }
  table.commits.push_back(row.cells.front());
}

}  // namespace

HistoryTable parse_history_table(std::string_view text, std::string_view origin) {
  try {
    HistoryTable table;
    CsvNumbers numbers;
    bool has_header = false;
    read_csv(text, [&](const CsvRow& row) {
      if (has_header) return read_commit_row(row, numbers, table);
      read_header(row, table);
      has_header = true;
    });
    std::erase_if(table.columns, [](const auto& column) { return column.name.empty(); });
    if (table.columns.empty()) {
      throw Error{"it needs a header, with a column for the commit and one for each series"};
    }
    if (table.commits.empty()) throw Error{"it has a header but no rows"};
    return table;
  } catch (const Error& error) {
    throw Error{"{}: {}", origin, error.what()};
  }
}

}  // namespace perfd
