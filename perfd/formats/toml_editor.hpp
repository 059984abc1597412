#pragma once

#include <string>

#include "perfd/formats/toml_document.hpp"

namespace perfd {

/// Changes a TOML file as its author would, leaving comments and layout as they are. Each change
/// is checked by reading the text again: one that means anything else throws, and is not made.
class TomlEditor {
 public:
  /// Keys, from the root.
  using Path = TomlDocument::Path;

  /// `text` is TOML.
  explicit TomlEditor(std::string text) : text_{std::move(text)} {}

  const std::string& text() const { return text_; }
  bool has(const Path& path) const;

  /// Adds an empty table at the end, unless there is one.
  void add_table(const Path& table);
  void set(const Path& table, const std::string& key, const Json& value);
  void add_to_list(const Path& list, const Json& value);

 private:
  /// Replaces the bytes from `first` up to `end`, which must put `value` at `path`.
  void splice(std::size_t first, std::size_t end, std::string_view replacement, const Path& path,
              const Json& value);

  std::string text_;
};

/// `scenes."level 1"`.
std::string toml_key(const TomlEditor::Path& path);
std::string toml_string(const std::string& text);

}  // namespace perfd
