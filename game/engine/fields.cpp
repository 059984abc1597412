#include "game/engine/fields.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>
#include <toml++/toml.h>

namespace engine {
namespace {

[[noreturn]] void reject_at(const toml::source_region& where, std::string_view why) {
  const std::string file = where.path ? *where.path : "--set";
  const std::string line = where.path && where.begin ? fmt::format(":{}", where.begin.line) : "";
  throw std::runtime_error{fmt::format("{}{}: {}", file, line, why)};
}

[[noreturn]] void expect(const toml::node& node, std::string_view key, std::string_view what) {
  reject_at(node.source(), fmt::format("{} must be {}", key, what));
}

template <typename Number>
Number number_in(const toml::node& node, std::string_view key, int low, int high) {
  const std::optional<Number> value = node.is_number() ? node.value<Number>() : std::nullopt;
  if (value && *value >= low && *value <= high) return *value;
  const char* whole = std::is_integral_v<Number> && node.is_floating_point() ? "whole " : "";
  expect(node, key, fmt::format("a {}number from {} to {}", whole, low, high));
}

std::string text_in(const toml::node& node, std::string_view key) {
  if (!node.is_string()) expect(node, key, "text in quotes");
  return node.as_string()->get();
}

Color color_in(const toml::node& node, std::string_view key) {
  const std::optional<Color> color = Color::parse(node.value_or(std::string_view{}));
  if (!color) expect(node, key, "a colour such as \"#ffb33c\"");
  return *color;
}

std::size_t choice_in(const toml::node& node, std::string_view key, Fields::Names names) {
  const auto found = std::ranges::find(names, node.value_or(std::string_view{}));
  if (found == names.end()) expect(node, key, fmt::format("one of {}", fmt::join(names, ", ")));
  return found - names.begin();
}

const toml::array& array_in(const toml::node& node, std::string_view key) {
  if (!node.is_array()) expect(node, key, "a list");
  return *node.as_array();
}

}  // namespace

struct Fields::Table {
  const toml::table& entries;
  std::vector<std::string> known;

  static void read(const toml::node& node, std::string_view name, const Reader& reader) {
    if (!node.is_table()) expect(node, name, "a table");
    Table table{*node.as_table()};
    Fields fields{table};
    reader(fields);
    for (const auto& [key, value] : table.entries) {
      if (std::ranges::find(table.known, key.str()) != table.known.end()) continue;
      reject_at(value.source(), fmt::format("unknown key \"{}\"; the keys here are {}", key.str(),
                                            fmt::join(table.known, ", ")));
    }
  }

  const toml::node* find(std::string_view key) {
    known.emplace_back(key);
    return entries.get(key);
  }

  template <typename Item, typename Convert>
  void read_list(std::string_view key, std::vector<Item>& field, Convert convert) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    field.clear();
    for (const toml::node& item : array_in(*node, key)) field.push_back(convert(item));
  }
};

void Fields::of_file(const std::filesystem::path& path, const Reader& read) {
  if (std::filesystem::file_size(path) > max_file_bytes) {
    throw std::runtime_error{
        fmt::format("{} is over {} KiB", path.string(), max_file_bytes >> 10U)};
  }
  try {
    Table::read(toml::parse_file(path.string()), {}, read);
  } catch (const toml::parse_error& error) {
    reject_at(error.source(), error.description());
  }
}

void Fields::of_switches(const std::map<std::string, std::string>& switches, const Reader& read) {
  toml::table table;
  for (const auto& [name, value] : switches) {
    try {
      table.insert(name, toml::parse("value = " + value.substr(0, max_file_bytes))["value"]);
    } catch (const toml::parse_error&) {
      table.insert(name, value);
    }
  }
  Table::read(table, {}, read);
}

bool Fields::has(std::string_view key) const {
  return table_.entries.contains(key);
}

std::vector<std::string> Fields::keys() const {
  std::vector<std::string> names;
  for (const auto& [key, value] : table_.entries) names.emplace_back(key.str());
  return names;
}

void Fields::reject(std::string_view key, std::string_view why) const {
  reject_at(has(key) ? table_.entries.get(key)->source() : table_.entries.source(), why);
}

void Fields::number(std::string_view key, int& field, int low, int high) {
  if (const toml::node* node = table_.find(key)) field = number_in<int>(*node, key, low, high);
}

void Fields::number(std::string_view key, float& field, int low, int high) {
  if (const toml::node* node = table_.find(key)) field = number_in<float>(*node, key, low, high);
}

void Fields::numbers(std::string_view key, std::vector<int>& field, int low, int high) {
  table_.read_list(key, field, [&](auto& item) { return number_in<int>(item, key, low, high); });
}

void Fields::points(std::string_view key, std::vector<glm::ivec2>& field, glm::ivec2 end) {
  table_.read_list(key, field, [&](const toml::node& item) {
    const toml::array* pair = item.as_array();
    if (pair == nullptr || pair->size() != 2) expect(item, key, "a list of [x, y]");
    return glm::ivec2{number_in<int>(pair->front(), "x", 0, end.x - 1),
                      number_in<int>(pair->back(), "y", 0, end.y - 1)};
  });
}

void Fields::flag(std::string_view key, bool& field) {
  const toml::node* node = table_.find(key);
  if (node == nullptr) return;
  if (!node->is_boolean()) expect(*node, key, "true or false");
  field = node->as_boolean()->get();
}

void Fields::text(std::string_view key, std::string& field) {
  if (const toml::node* node = table_.find(key)) field = text_in(*node, key);
}

void Fields::texts(std::string_view key, std::vector<std::string>& field) {
  table_.read_list(key, field, [&](auto& item) { return text_in(item, key); });
}

void Fields::color(std::string_view key, Color& field) {
  if (const toml::node* node = table_.find(key)) field = color_in(*node, key);
}

void Fields::colors(std::string_view key, std::vector<Color>& field) {
  table_.read_list(key, field, [&](auto& item) { return color_in(item, key); });
}

std::size_t Fields::choice(std::string_view key, Names names) {
  const toml::node* node = table_.find(key);
  return choice_in(node != nullptr ? *node : table_.entries, key, names);
}

std::vector<std::size_t> Fields::choices(std::string_view key, Names names) {
  std::vector<std::size_t> indexes;
  table_.read_list(key, indexes, [&](auto& item) { return choice_in(item, key, names); });
  return indexes;
}

void Fields::table(std::string_view key, const Reader& read) {
  if (const toml::node* node = table_.find(key)) Table::read(*node, key, read);
}

void Fields::each_table(std::string_view key, std::size_t most, const Reader& read) {
  const toml::node* node = table_.find(key);
  if (node == nullptr) return;
  const toml::array& items = array_in(*node, key);
  if (items.size() > most) expect(*node, key, fmt::format("at most {} tables", most));
  for (const toml::node& item : items) Table::read(item, key, read);
}

}  // namespace engine
