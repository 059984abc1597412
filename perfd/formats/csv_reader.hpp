#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace perfd {

struct CsvRow {
  /// From 1, not counting empty lines.
  std::size_t number = 0;
  char separator = ',';
  std::vector<std::string> cells;
};

/// Gives `visit` each row that has anything in it. The first says what separates the cells.
void read_csv(std::string_view text, const std::function<void(const CsvRow&)>& visit);

}  // namespace perfd
