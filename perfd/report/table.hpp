#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace perfd {

enum class Tone { plain, faint, strong, good, doubtful, bad };

/// Makes text safe for a terminal and, if there is one, colours it.
struct Painter {
  bool color = false;

  std::string operator()(std::string_view text, Tone tone = Tone::plain) const;
};

/// Aligned columns. One whose cells are all empty is left out.
class Table {
 public:
  enum Align { left, right };
  struct Column {
    std::string heading;
    Align align = right;
  };
  struct Cell {
    std::string text;
    Tone tone = Tone::plain;
  };

  explicit Table(std::vector<Column> columns) : columns_{std::move(columns)} {}

  void add_row(std::vector<Cell> cells);
  bool empty() const { return rows_.empty(); }
  std::string render(Painter paint) const;

 private:
  std::vector<Column> columns_;
  std::vector<std::vector<Cell>> rows_;
};

/// A line for each.
std::string warnings_text(const std::vector<std::string>& warnings, Painter paint);

}  // namespace perfd
