#include "perfd/formats/history_layout.hpp"

#include <algorithm>
#include <map>
#include <regex>
#include <tuple>
#include <vector>

#include <boost/algorithm/string/predicate.hpp>

namespace perfd {
namespace {

bool is_words(const std::string& cell) {
  return !CsvNumbers::is_gap(cell) && !looks_like_number(cell);
}

bool has_name(std::string_view cell, const std::regex& name) {
  constexpr std::size_t longest = 40;
  return cell.size() <= longest && std::regex_search(cell.begin(), cell.end(), name);
}

/// After the first, those that have mostly numbers.
std::vector<std::size_t> columns_of_numbers(std::span<const CsvRow> rows) {
  std::map<std::size_t, int> balance;
  for (const CsvRow& row : rows) {
    for (std::size_t column = 1; column < row.cells.size(); ++column) {
      if (!CsvNumbers::is_gap(row.cells[column]))
        balance[column] += is_words(row.cells[column]) ? -1 : 1;
    }
  }
  std::vector<std::size_t> columns;
  for (const auto& [column, lead] : balance) {
    if (lead >= 0) columns.push_back(column);
  }
  return columns;
}

}  // namespace

bool is_one_of(std::string_view cell, std::initializer_list<std::string_view> words) {
  constexpr std::string_view padding = " :()[]";
  cell.remove_prefix(std::min(cell.find_first_not_of(padding), cell.size()));
  cell = cell.substr(0, cell.find_last_not_of(padding) + 1);
  // It is asked of every row, and `iequals` is slow.
  return std::ranges::any_of(words, [&](std::string_view word) {
    return word.size() == cell.size() && (word[0] | ' ') == (cell[0] | ' ') &&
           boost::iequals(cell, word);
  });
}

bool is_unit(std::string_view cell) {
  return is_one_of(cell, {"ms", "us", "µs", "ns", "s", "fps", "hz", "%", "b", "kb", "mb", "gb",
                          "kib", "mib", "k", "m", "x"});
}

bool is_name_of_commits(std::string_view cell) {
  static const std::regex name{
      R"(^\W*(git.?)?(commit(.?(id|sha|hash))?|sha|hash|rev|revision|changelist)\W*$)",
      std::regex::icase};
  return has_name(cell, name);
}

bool is_name_of_dates(std::string_view cell) {
  static const std::regex name{R"((^|[\W_])(date|timestamp)\W*$)", std::regex::icase};
  return has_name(cell, name);
}

bool hints_at_time(std::string_view cell) {
  static const std::regex name{R"(time|date|when|epoch|[ _]at$)", std::regex::icase};
  return has_name(cell, name);
}

char separator_of_table(std::string_view text) {
  // The lines in a row that have it. The header has the real one, but no decimal comma.
  struct Streak {
    std::size_t lines = 0, last_line = 0;
  };
  std::map<char, Streak> streaks;
  std::size_t longest = 0;
  char separator = 0;
  bool is_quoted = false;
  text = text.substr(0, std::size_t{64} << 10U);
  for (std::size_t at = 0, line = 2; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '"') is_quoted = !is_quoted;
    if (is_quoted) continue;
    const auto ends_line = [](char one) { return one == '\n' || one == '\r'; };
    if (at > 0 && ends_line(letter) && !ends_line(text[at - 1])) ++line;
    if (letter != ',' && letter != ';' && letter != '\t') continue;
    Streak& streak = streaks[letter];
    if (streak.last_line == line) continue;
    streak = {streak.last_line + 1 == line ? streak.lines + 1 : 1, line};
    if (streak.lines > longest) std::tie(longest, separator) = std::pair{streak.lines, letter};
  }
  return separator;
}

bool looks_like_number(std::string_view cell) {
  if (cell == "inf" || cell == "-inf" || cell == "Inf") return true;
  constexpr std::string_view digits = "0123456789";
  const std::size_t first = cell.find_first_of(digits), last = cell.find_last_of(digits);
  if (first == std::string_view::npos) return false;
  const std::string_view sign = cell.substr(0, first), unit = cell.substr(last + 1);
  std::string_view body = cell.substr(first, last - first + 1);
  // Past ASCII are the minus sign and the currencies, and the spaces between thousands.
  const auto has_only = [](std::string_view text, std::string_view letters) {
    return std::ranges::all_of(text, [&](char letter) {
      return letters.find(letter) != std::string_view::npos || (letter & 0x80) != 0;
    });
  };
  if (const std::size_t exponent = body.find_first_of("eE"); exponent != std::string_view::npos) {
    if (!has_only(body.substr(exponent + 1), "0123456789+-")) return false;
    body = body.substr(0, exponent);
  }
  const bool is_date = std::ranges::count(body, '.') == 2 && body.size() - body.rfind('.') != 4 &&
                       body.find(',') == std::string_view::npos;
  return sign.size() <= 4 && has_only(sign, "+-.,$(' ") && has_only(body, "0123456789.,' ") &&
         (has_only(unit, ".)") || is_unit(unit)) && !is_date;
}

std::size_t find_header(std::span<const CsvRow> rows) {
  const std::vector<std::size_t> columns = columns_of_numbers(rows);
  const auto has = [&](const CsvRow& row, const auto& kind) {
    return std::ranges::any_of(columns, [&](std::size_t column) {
      return column < row.cells.size() && kind(row.cells[column]);
    });
  };
  const auto is_data = [&](std::size_t row) {
    return row >= rows.size() || has(rows[row], looks_like_number);
  };
  // A title may hold a number, but hardly in two rows running. A series may be named by one.
  std::size_t data = 0;
  while (!is_data(data) || !is_data(data + 1)) ++data;
  const std::span<const CsvRow> above = rows.first(std::min(data + 1, rows.size()));
  const auto fitness = [&](const CsvRow& row) {
    const auto place = static_cast<std::size_t>(&row - rows.data());
    const std::size_t width = filled_width(row.cells);
    return std::tuple{width > 1 && std::ranges::any_of(row.cells, is_name_of_commits),
                      width > 1 && place < data, width, has(row, is_words)};
  };
  return std::ranges::max_element(above, {}, fitness) - above.begin();
}

}  // namespace perfd
