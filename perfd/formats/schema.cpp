#include "perfd/formats/schema.hpp"

#include <climits>
#include <locale>

#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Adapter = valijson::adapters::NlohmannJsonAdapter;

/// libstdc++ fills this cache as a regex is compiled, with no lock, and valijson compiles them on
/// any thread. Once it is full, it is only read.
[[maybe_unused]] const bool narrow_cache_is_full = [] {
  const auto& letters = std::use_facet<std::ctype<char>>(std::locale{});
  for (int code = CHAR_MIN; code <= CHAR_MAX; ++code) letters.narrow(static_cast<char>(code), 0);
  return true;
}();

/// Where a search for the culprit has got to.
struct Place {
  std::vector<std::string> path;
  std::string name;

  Place inside(const Json& parent, const std::string& key) const {
    Place child{path, parent.is_array() ? fmt::format("{}[{}]", name, key)
                                        : name + (name.empty() ? "" : ".") + abridged(key, 80)};
    child.path.push_back(key);
    return child;
  }
  std::string subject() const { return name.empty() ? "it" : name; }
};

}  // namespace

/// One node of a schema, compiled. valijson says whether a value is valid. Its own error list is
/// hard to read and grows with the damage, so the place is found by asking it about each child.
class Schema::Rule {
 public:
  Rule(const Json& whole, const Json& node)
      : whole_{whole}, node_{node.contains("$ref") ? whole.at(target_of(node)) : node} {
    Json standalone = node_;
    standalone["definitions"] = whole.at("definitions");
    valijson::SchemaParser{}.populateSchema(Adapter{standalone}, compiled_);
  }

  bool accepts(const Json& value) const {
    thread_local valijson::Validator validator;
    return validator.validate(compiled_, Adapter{value}, nullptr);
  }

  /// `value` is one that this rule does not accept.
  Violation explain(const Json& value, const Place& place) const {
    if (value.is_structured() && node_.value("type", "") == value.type_name()) {
      if (auto violation = blame_child(value, place)) return *violation;
      for (const std::string key : node_.value("required", Json::array())) {
        if (value.contains(key)) continue;
        return {place.path, fmt::format("{} lacks \"{}\"", place.subject(), key)};
      }
    }
    return {place.path, fmt::format("{} is {}; expected {}", place.subject(),
                                    abridged(to_text(value), 60), node_.value("description", ""))};
  }

 private:
  static Json::json_pointer target_of(const Json& reference) {
    return Json::json_pointer{reference["$ref"].get<std::string>().substr(1)};
  }

  std::optional<Violation> blame_child(const Json& value, const Place& place) const {
    const Json properties = node_.value("properties", Json::object());
    const Json rest = node_.value(value.is_array() ? "items" : "additionalProperties", Json(true));
    std::optional<Rule> rest_rule;
    if (rest.is_object()) rest_rule.emplace(whole_, rest);

    for (const auto& [key, child] : value.items()) {
      if (properties.contains(key)) {
        const Rule rule{whole_, properties[key]};
        if (!rule.accepts(child)) return rule.explain(child, place.inside(value, key));
      } else if (rest_rule && !rest_rule->accepts(child)) {
        return rest_rule->explain(child, place.inside(value, key));
      } else if (rest == false) {
        std::vector<std::string> known;
        for (const auto& property : properties.items()) known.push_back(property.key());
        return Violation{
            place.inside(value, key).path,
            fmt::format("unknown key \"{}\"{}{}", abridged(key, 80),
                        place.name.empty() ? "" : " in " + place.name, suggestion(key, known))};
      }
    }
    return std::nullopt;
  }

  const Json& whole_;
  const Json& node_;
  valijson::Schema compiled_;
};

Schema::Schema(std::string_view text, const std::string& definition)
    : whole_{std::make_unique<Json>(Json::parse(text))},
      root_{std::make_unique<Rule>(
          *whole_, definition.empty() ? *whole_ : whole_->at("definitions").at(definition))} {}

Schema::~Schema() = default;

std::optional<Violation> Schema::check(const Json& document) const {
  if (root_->accepts(document)) return std::nullopt;
  return root_->explain(document, {});
}

void Schema::require(const Json& document) const {
  if (const auto violation = check(document)) throw Error{"{}", violation->message};
}

}  // namespace perfd
