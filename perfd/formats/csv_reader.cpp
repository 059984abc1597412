#include "perfd/formats/csv_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <exception>
#include <istream>
#include <memory>
#include <regex>
#include <utility>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <csv.h>

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t block_bytes = std::size_t{1} << 20U;

/// The first that stands outside quotes: it ends the first cell.
char separator_of(std::string_view text) {
  bool quoted = false;
  for (const char letter : text) {
    if (letter == '"') quoted = !quoted;
    if (!quoted && (letter == ',' || letter == ';' || letter == '\t')) return letter;
  }
  return ',';
}

Error too_long(std::size_t row) {
  return Error{"row {} is over 1 MiB long", row};
}

struct CsvScan {
  const std::function<void(const CsvRow&)>& visit;
  CsvRow row;
  std::size_t max_row_bytes;
  /// Must not be thrown through libcsv, which is C.
  std::exception_ptr failure;
  int last_ending = 0;
};

void on_cell(void* bytes, std::size_t length, void* context) {
  static_cast<CsvScan*>(context)->row.cells.emplace_back(
      length > 0 ? static_cast<const char*>(bytes) : "", length);
}

void on_row_end(int ending, void* context) {
  auto& [visit, row, max_row_bytes, failure, last_ending] = *static_cast<CsvScan*>(context);
  if (std::exchange(last_ending, ending) == '\r' && ending == '\n' && row.cells.empty()) return;
  ++row.number;
  std::size_t bytes = 0;
  for (const std::string& cell : row.cells) bytes += cell.size() + 1;
  try {
    if (!failure && bytes > max_row_bytes) throw too_long(row.number);
    if (!failure && !std::ranges::all_of(row.cells, &std::string::empty)) visit(row);
  } catch (...) {
    failure = std::current_exception();
  }
  row.cells.clear();
}

}  // namespace

std::size_t filled_width(const std::vector<std::string>& cells) {
  return std::find_if_not(cells.rbegin(), cells.rend(), std::mem_fn(&std::string::empty)).base() -
         cells.begin();
}

void read_csv(std::string_view text, const std::function<void(const CsvRow&)>& visit,
              const CsvContext& context) {
  text = without_byte_order_mark(text);
  CsvScan scan{
      visit,
      {context.rows_before, context.separator != 0 ? context.separator : separator_of(text)},
      context.rest != nullptr ? block_bytes : SIZE_MAX};
  csv_parser parser{};
  csv_init(&parser,
           CSV_REPALL_NL | (context.allows_stray_quotes ? 0 : CSV_STRICT | CSV_STRICT_FINI));
  const std::unique_ptr<csv_parser, void (*)(csv_parser*)> cleanup{&parser, csv_free};
  csv_set_delim(&parser, scan.row.separator);
  // Its default of 128 bytes would make a long cell quadratic.
  csv_set_blk_size(&parser, block_bytes);
  const auto check = [&](bool is_sound) {
    if (scan.failure) std::rethrow_exception(scan.failure);
    if (!is_sound) throw Error{"row {} has a quote out of place", scan.row.number + 1};
  };
  const auto feed = [&](std::string_view bytes) {
    if (bytes.find('\0') != std::string_view::npos) throw Error{"save it as CSV in UTF-8"};
    check(csv_parse(&parser, bytes.data(), bytes.size(), on_cell, on_row_end, &scan) ==
          bytes.size());
  };

  feed(text);
  while (context.rest != nullptr && *context.rest) {
    std::string block(block_bytes, '\0');
    block.resize(context.rest->read(block.data(), block_bytes).gcount());
    const std::size_t rows = scan.row.number;
    feed(block);
    // Without waiting for an end that may never come.
    if (block.size() == block_bytes && scan.row.number == rows) throw too_long(rows + 1);
  }
  check(csv_fini(&parser, on_cell, on_row_end, &scan) == 0);
}

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

bool CsvNumbers::is_gap(const std::string& cell) {
  if (!cell.empty() && cell.back() >= '0' && cell.back() <= '9') return false;
  constexpr std::array gaps{"", "-", "nan", "na", "n/a", "#n/a", "null"};
  return std::ranges::any_of(gaps, [&](const char* gap) { return boost::iequals(cell, gap); });
}

std::optional<double> CsvNumbers::read(const std::string& cell, char separator) {
  if (is_gap(cell)) return std::nullopt;
  std::string plain = without_grouping(cell, separator);
  if (const std::size_t at = plain.find_first_of(".,"); at != std::string::npos) {
    agree_on(plain[at], cell, separator);
    plain[at] = '.';
  }
  constexpr double largest = 1e15;
  const std::optional<double> value = parse_number<double>(plain);
  if (!value || !(std::abs(*value) <= largest))
    throw Error{"\"{}\" is not a plain number of up to 15 digits", abridged(cell, 40)};
  return value;
}

std::string CsvNumbers::without_grouping(const std::string& cell, char separator) {
  constexpr std::size_t longest = 40;
  // `1 200`, `1,200,000` and `1,200.5` can be read in only one way, but `1,200` in two.
  const bool is_settled = std::ranges::count(cell, '.') + std::ranges::count(cell, ',') > 1 ||
                          cell.find_first_of(group_marks_) != std::string::npos;
  if (!is_settled || cell.size() > longest) return cell;
  static const std::regex grouped{
      "-?[1-9]\\d{0,2}([,.' ]|\u00A0|\u202F)\\d{3}(\\1\\d{3})*((?!\\1)[.,]\\d+)?"};
  std::smatch match;
  if (!std::regex_match(cell, match, grouped)) return cell;
  const std::string mark = match[1];
  if (mark == "," || mark == ".") {
    agree_on(mark == "," ? '.' : ',', cell, separator);
    if (group_marks_.find(mark) == std::string::npos) group_marks_ += mark;
  }
  return boost::erase_all_copy(cell, mark);
}

void CsvNumbers::agree_on(char decimal_mark, const std::string& cell, char separator) {
  if (decimal_mark_ == 0) decimal_mark_ = separator == ',' ? '.' : decimal_mark;
  if (decimal_mark != decimal_mark_) {
    throw Error{
        "\"{}\" is ambiguous where the decimal mark is '{}'; save the numbers with that mark, and "
        "with none between thousands",
        abridged(cell, 40), decimal_mark_};
  }
}

}  // namespace perfd
