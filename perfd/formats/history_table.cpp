#include "perfd/formats/history_table.hpp"

#include <set>

#include "perfd/formats/csv_reader.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

class TableBuilder {
 public:
  void add_row(const CsvRow& row) {
    if (!has_header_) return read_header(row.cells);
    for (std::size_t index = 1; index < row.cells.size(); ++index) {
      if (CsvNumbers::is_gap(row.cells[index])) continue;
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
    try {
      return numbers_.read(row.cells[index], row.separator).value();
    } catch (const Error& error) {
      throw Error{"row {}, column \"{}\": {}", row.number,
                  abridged(table_.columns[index - 1].name, 80), error.what()};
    }
  }

  HistoryTable table_;
  bool has_header_ = false;
  CsvNumbers numbers_;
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
