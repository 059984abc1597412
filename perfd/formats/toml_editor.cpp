#include "perfd/formats/toml_editor.hpp"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <toml++/toml.h>

#include "perfd/formats/csv_reader.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"

namespace perfd {
namespace {

const toml::node* find_node(const toml::table& root, const TomlEditor::Path& path) {
  const toml::node* node = &root;
  for (const std::string& key : path)
    node = node != nullptr && node->is_table() ? node->as_table()->get(key) : nullptr;
  return node;
}

/// Null if it is not TOML.
nlohmann::json meaning_of(std::string_view text) {
  try {
    std::ostringstream json;
    json << toml::json_formatter{toml::parse(text)};
    return nlohmann::json::parse(json.str(), nullptr, /*allow_exceptions=*/false);
  } catch (const toml::parse_error&) {
    return {};
  }
}

/// toml++ counts lines and characters from 1, and leaves out a byte order mark.
std::size_t offset_in(std::string_view text, toml::source_position position) {
  std::size_t offset = text.size() - without_byte_order_mark(text).size();
  for (; position.line > 1; --position.line)
    offset = std::min(text.find('\n', offset), text.size() - 1) + 1;
  const auto continues_character = [](unsigned char byte) { return (byte & 0xC0U) == 0x80U; };
  for (; position.column > 1 && offset < text.size(); --position.column) {
    ++offset;
    while (offset < text.size() && continues_character(text[offset])) ++offset;
  }
  return offset;
}

std::string indent_of_line(std::string_view text, toml::source_index line) {
  text.remove_prefix(offset_in(text, {line, 1}));
  return std::string{text.substr(0, text.find_first_not_of(" \t"))};
}

std::string line_break_of(std::string_view text) {
  return text.find("\r\n") == std::string_view::npos ? "\n" : "\r\n";
}

/// Of the last entry that stands under the table's header, or else of that header.
toml::source_region last_entry_of(const toml::table& table) {
  toml::source_region last{table.source().begin, table.source().begin};
  for (const auto& [key, value] : table) {
    const bool has_header = value.is_table() && !value.as_table()->is_inline();
    if (!has_header && last.begin < value.source().begin) last = value.source();
  }
  return last;
}

}  // namespace

bool TomlEditor::has(const Path& path) const {
  return find_node(toml::parse(text_), path) != nullptr;
}

void TomlEditor::add_table(const Path& table) {
  if (has(table)) return;
  const std::string lines =
      fmt::format("{1}{0}[{2}]{0}", line_break_of(text_),
                  text_.ends_with('\n') ? "" : line_break_of(text_), toml_key(table));
  splice(text_.size(), text_.size(), lines, table, Json::object());
}

void TomlEditor::set(const Path& table, const std::string& key, const Json& value) {
  add_table(table);
  const toml::table root = toml::parse(text_);
  const toml::table& found = *find_node(root, table)->as_table();
  Path path = table;
  path.push_back(key);

  if (const toml::node* old = found.get(key)) {
    return splice(offset_in(text_, old->source().begin), offset_in(text_, old->source().end),
                  to_text(value), path, value);
  }
  const std::string entry = fmt::format("{} = {}", toml_key({key}), to_text(value));
  if (found.is_inline()) {
    const std::size_t place = offset_in(text_, found.source().begin) + 1;
    return splice(place, place, ' ' + entry + (found.empty() ? ' ' : ','), path, value);
  }
  const toml::source_region last = last_entry_of(found);
  const std::size_t place =
      std::min(text_.find_first_of("\r\n", offset_in(text_, last.end)), text_.size());
  splice(place, place, line_break_of(text_) + indent_of_line(text_, last.begin.line) + entry, path,
         value);
}

void TomlEditor::add_to_list(const Path& list, const Json& value) {
  const toml::table root = toml::parse(text_);
  const toml::array& found = *find_node(root, list)->as_array();
  Json longer = meaning_of(text_);
  for (const std::string& key : list) longer = Json(longer.at(key));
  longer.push_back(value);

  if (found.empty()) {
    const std::size_t place = offset_in(text_, found.source().begin) + 1;
    return splice(place, place, to_text(value), list, longer);
  }
  const toml::source_region last = found.back().source();
  const std::size_t first = offset_in(text_, last.end);
  if (last.end.line == found.source().end.line)
    return splice(first, first, ", " + to_text(value), list, longer);
  // It gets a line of its own, so that a comment stays beside the entry that it is about.
  const std::string rest = text_.substr(first, text_.find_first_of("\r\n", first) - first);
  const bool has_comma = rest.find(',') < rest.find('#');
  splice(first, first + rest.size(),
         fmt::format("{}{}{}{}{}{}", has_comma ? "" : ",", rest, line_break_of(text_),
                     indent_of_line(text_, last.begin.line), to_text(value), has_comma ? "," : ""),
         list, longer);
}

void TomlEditor::splice(std::size_t first, std::size_t end, std::string_view replacement,
                        const Path& path, const Json& value) {
  nlohmann::json wanted = meaning_of(text_);
  nlohmann::json* place = &wanted;
  for (const std::string& key : path) place = &(*place)[key];
  *place = value;

  std::string edited = text_;
  edited.replace(first, end - first, replacement);
  if (meaning_of(edited) != wanted) throw Error{"there is no safe place for {}", toml_key(path)};
  text_ = std::move(edited);
}

std::string toml_key(const TomlEditor::Path& path) {
  const auto spell = [](const std::string& key) {
    const auto is_bare = [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '_' || letter == '-';
    };
    return !key.empty() && std::ranges::all_of(key, is_bare) ? key : toml_string(key);
  };
  return fmt::format("{}", fmt::join(collect(path, spell), "."));
}

std::string toml_string(const std::string& text) {
  // TOML's basic strings are JSON's.
  return to_text(text);
}

}  // namespace perfd
