#pragma once

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace perfd {

struct CsvRow {
  /// From 1, as a spreadsheet counts.
  std::size_t number = 0;
  char separator = ',';
  std::vector<std::string> cells;
};

/// Without the empty cells at its end: a spreadsheet pads every row to the widest.
std::size_t filled_width(const std::vector<std::string>& cells);

struct CsvContext {
  /// Goes on where the text ends, with rows of up to 1 MiB.
  std::istream* rest = nullptr;
  std::size_t rows_before = 0;
  /// By default, the first that the text has.
  char separator = 0;
  bool allows_stray_quotes = false;
};

/// Gives `visit` each row that has anything in it.
void read_csv(std::string_view text, const std::function<void(const CsvRow&)>& visit,
              const CsvContext& context = {});

std::string_view without_byte_order_mark(std::string_view text);

/// Reads the numbers of one file, which must agree on their decimal mark.
class CsvNumbers {
 public:
  /// Whether the cell says that there is no value: empty, `-`, `NA` and the like.
  static bool is_gap(const std::string& cell);
  /// Nothing for a gap. Throws at anything else but a number that has one reading.
  std::optional<double> read(const std::string& cell, char separator);

 private:
  std::string without_grouping(const std::string& cell, char separator);
  void agree_on(char decimal_mark, const std::string& cell, char separator);

  char decimal_mark_ = 0;
  /// What is known to stand between thousands: any space, an apostrophe, and what the file showed.
  std::string group_marks_ = " \u00A0\u202F'";
};

}  // namespace perfd
