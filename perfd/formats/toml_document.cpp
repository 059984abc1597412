#include "perfd/formats/toml_document.hpp"

#include <algorithm>
#include <cmath>

#include <nlohmann/json.hpp>
#include <toml++/toml.h>

#include "perfd/support/error.hpp"

namespace perfd {
namespace {

/// Leaves room for `params` to sit inside a run file.
constexpr int max_depth = max_json_depth / 2;
/// toml++ bounds the nesting of brackets but not of dotted keys, which would overflow its stack.
constexpr int max_dots = 10'000;

toml::table parse_toml(std::string_view text, const std::string& origin) {
  if (text.size() > max_config_bytes) {
    throw Error{"{} is over the limit of {} KiB", origin, max_config_bytes / 1024};
  }
  if (std::ranges::count(text, '.') > max_dots) {
    throw Error{"{} is over the limit of {} dots", origin, max_dots};
  }
  try {
    return toml::parse(text);
  } catch (const toml::parse_error& error) {
    if (text.find('\0') != std::string_view::npos) throw Error{"{}: save it as UTF-8", origin};
    throw Error{"{}:{}: {}", origin, error.source().begin.line, error.description()};
  }
}

Json to_json(const toml::node& node, const std::string& origin, int depth) {
  const auto line = node.source().begin.line;
  if (depth > max_depth) throw Error{"{}:{}: nested over {} deep", origin, line, max_depth};
  if (const toml::table* table = node.as_table()) {
    Json object = Json::object();
    for (const auto& [key, value] : *table) object[key.str()] = to_json(value, origin, depth + 1);
    return object;
  }
  if (const toml::array* array = node.as_array()) {
    Json list = Json::array();
    for (const toml::node& value : *array) list.push_back(to_json(value, origin, depth + 1));
    return list;
  }
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get();
  if (const auto* whole = node.as_integer()) return whole->get();
  const auto* number = node.as_floating_point();
  if (number != nullptr && std::isfinite(number->get())) return number->get();
  throw Error{"{}:{}: dates, times, inf and nan have no use here; quote it", origin, line};
}

}  // namespace

struct TomlDocument::Contents {
  toml::table table;
  Json json = Json::object();
};

TomlDocument::TomlDocument(std::string_view text, std::string origin, const Schema& schema)
    : origin_{std::move(origin)}, contents_{new Contents{parse_toml(text, origin_)}} {
  contents_->json = to_json(contents_->table, origin_, 0);
  if (const auto violation = schema.check(json())) reject(violation->path, violation->message);
}

TomlDocument::~TomlDocument() = default;

const Json& TomlDocument::json() const {
  return contents_->json;
}

std::string TomlDocument::origin_of(const Path& path) const {
  const toml::node* node = &contents_->table;
  for (const std::string& key : path) {
    node = node->is_array() ? node->as_array()->get(std::stoul(key)) : node->as_table()->get(key);
  }
  return path.empty() ? origin_ : fmt::format("{}:{}", origin_, node->source().begin.line);
}

void TomlDocument::reject(const Path& path, std::string_view why) const {
  throw Error{"{}: {}", origin_of(path), why};
}

}  // namespace perfd
