// Reads a TOML file into a struct, whose fields keep their values where a key is absent:
//
//   Fields::of_file(path, [&](Fields& file) { file.number("speed", tuning.speed, 1, 600); });
//
// A bad value or an unknown key throws, naming the file, the line and the key.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>

#include "game/engine/color.hpp"

namespace engine {

class Fields {
 public:
  using Reader = std::function<void(Fields&)>;
  using Names = std::span<const std::string_view>;

  /// It also bounds how deep a file can nest, which the parser does not.
  static constexpr std::size_t max_file_bytes = std::size_t{32} << 10U;

  static void of_file(const std::filesystem::path& path, const Reader& read);
  /// From `--set NAME=VALUE`.
  static void of_switches(const std::map<std::string, std::string>& switches, const Reader& read);

  bool has(std::string_view key) const;
  std::vector<std::string> keys() const;
  /// Blames the key's line or, if it is absent, the table's.
  [[noreturn]] void reject(std::string_view key, std::string_view why) const;

  void number(std::string_view key, int& field, int low, int high);
  void number(std::string_view key, float& field, int low, int high);
  void numbers(std::string_view key, std::vector<int>& field, int low, int high);
  /// A list of `[x, y]`, from 0 up to but not including `end`.
  void points(std::string_view key, std::vector<glm::ivec2>& field, glm::ivec2 end);
  void flag(std::string_view key, bool& field);
  void text(std::string_view key, std::string& field);
  void texts(std::string_view key, std::vector<std::string>& field);
  void color(std::string_view key, Color& field);
  void colors(std::string_view key, std::vector<Color>& field);
  /// The index of the name that the key holds. It is required.
  std::size_t choice(std::string_view key, Names names);
  std::vector<std::size_t> choices(std::string_view key, Names names);

  void table(std::string_view key, const Reader& read);
  /// `[[key]]` tables, which replace the whole list.
  template <typename Item, typename Read>
  void list(std::string_view key, std::vector<Item>& items, std::size_t most, Read read) {
    if (has(key)) items.clear();
    each_table(key, most, [&](Fields& fields) { read(fields, items.emplace_back()); });
  }

 private:
  /// Keeps toml++ out of this header.
  struct Table;

  explicit Fields(Table& table) : table_{table} {}
  void each_table(std::string_view key, std::size_t most, const Reader& read);

  Table& table_;
};

}  // namespace engine
