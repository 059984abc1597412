#include "perfd/report/table.hpp"

#include <algorithm>
#include <array>
#include <cassert>

#include <fmt/core.h>

#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// In terminal columns. fmt knows which characters are wide, and shows it in how much it pads.
std::size_t width_of(std::string_view text) {
  const std::size_t ample = 2 * text.size();
  return ample - (fmt::formatted_size("{:{}}", text, ample) - text.size());
}

}  // namespace

std::string Painter::operator()(std::string_view text, Tone tone) const {
  std::string safe = printable(text);
  std::ranges::replace(safe, '\n', ' ');
  if (!color || tone == Tone::plain) return safe;
  constexpr std::array codes{"0", "2", "1", "32", "33", "1;31"};
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<std::size_t>(tone)), safe);
}

void Table::add_row(std::vector<Cell> cells) {
  assert(cells.size() == columns_.size());
  rows_.push_back(std::move(cells));
}

std::string Table::render(Painter paint) const {
  std::vector<std::size_t> widths(columns_.size());
  std::vector<Cell> headings;
  for (std::size_t column = 0; column < columns_.size(); ++column) {
    std::size_t& width = widths[column];
    for (const auto& row : rows_) width = std::max(width, width_of(row[column].text));
    if (width > 0) width = std::max(width, width_of(columns_[column].heading));
    headings.push_back({columns_[column].heading, Tone::faint});
  }

  const auto render_row = [&](const std::vector<Cell>& row) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      if (widths[column] == 0) continue;
      const auto& [text, tone] = row[column];
      const std::string padding(widths[column] - width_of(text), ' ');
      const std::string painted = text.empty() ? "" : paint(text, tone);
      line += "  " + (columns_[column].align == left ? painted + padding : padding + painted);
    }
    return line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  };
  std::string text = render_row(headings);
  for (const auto& row : rows_) text += render_row(row);
  return text;
}

std::string warnings_text(const std::vector<std::string>& warnings, Painter paint) {
  std::string text;
  for (const std::string& warning : warnings) {
    text += paint("warning: ", Tone::doubtful) + paint(warning) + '\n';
  }
  return text;
}

}  // namespace perfd
