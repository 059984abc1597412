#include "perfd/formats/csv_reader.hpp"

#include <algorithm>
#include <exception>

#include <csv.h>

#include "perfd/core/error.hpp"

namespace perfd {
namespace {

/// The first that stands outside quotes: it ends the first cell.
char separator_of(std::string_view text) {
  bool quoted = false;
  for (const char letter : text) {
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == ',' || letter == ';' || letter == '\t')) return letter;
  }
  return ',';
}

struct CsvScan {
  const std::function<void(const CsvRow&)>& visit;
  CsvRow row;
  /// Must not be thrown through libcsv, which is C.
  std::exception_ptr failure;
};

void on_cell(void* bytes, std::size_t length, void* context) {
  static_cast<CsvScan*>(context)->row.cells.emplace_back(
      length > 0 ? static_cast<const char*>(bytes) : "", length);
}

void on_row_end(int, void* context) {
  auto& [visit, row, failure] = *static_cast<CsvScan*>(context);
  ++row.number;
  try {
    if (!failure && !std::ranges::all_of(row.cells, &std::string::empty)) visit(row);
  } catch (...) {
    failure = std::current_exception();
  }
  row.cells.clear();
}

}  // namespace

void read_csv(std::string_view text, const std::function<void(const CsvRow&)>& visit) {
  if (text.find('\0') != std::string_view::npos) throw Error{"save it as CSV in UTF-8"};
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  CsvScan scan{visit, {.separator = separator_of(text)}};
  csv_parser parser{};
  csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&parser, scan.row.separator);
  // Its default of 128 bytes would make a long cell quadratic.
  csv_set_blk_size(&parser, std::size_t{1} << 20U);
  const bool is_whole =
      csv_parse(&parser, text.data(), text.size(), on_cell, on_row_end, &scan) == text.size() &&
      csv_fini(&parser, on_cell, on_row_end, &scan) == 0;
  csv_free(&parser);
  if (scan.failure) std::rethrow_exception(scan.failure);
  if (!is_whole) throw Error{"row {} has a quote out of place", scan.row.number + 1};
}

}  // namespace perfd
