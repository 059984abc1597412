#include "perfd/http/api.hpp"

#include <algorithm>
#include <map>

#include "perfd/formats/schema.hpp"
#include "perfd/support/text.hpp"
#include "schemas/schemas.hpp"

namespace perfd::http {
namespace {

/// Bodies are checked against the very schemas that the API's description publishes.
const Schema& request_schema(const std::string& name) {
  static const auto compiled = [] {
    const Json definitions = parse_json(schemas::openapi)["components"]["schemas"];
    std::map<std::string, Schema> all;
    for (const auto& [key, schema] : definitions.items()) {
      if (!key.ends_with("Request")) continue;
      all.try_emplace(key, to_text({{"definitions", {{key, schema}}}}), key);
    }
    return all;
  }();
  return compiled.at(name);
}

}  // namespace

Response json_response(const Json& json) {
  return {.body = to_text(json) + '\n'};
}

std::string parameter(const Request& request, const std::string& name,
                      const std::string& fallback) {
  const auto found = request.query.find(name);
  return found != request.query.end() ? found->second : fallback;
}

std::int64_t number_parameter(const Request& request, const std::string& name, NumberRange range) {
  const auto [fallback, least, most] = range;
  if (!request.query.contains(name)) return fallback;
  const std::string& text = request.query.at(name);
  const std::optional<std::int64_t> number = parse_number<std::int64_t>(text);
  if (!number || *number < least || *number > most) {
    throw Refusal{400, "{} is \"{}\"; expected {} to {}", name, text, least, most};
  }
  return *number;
}

std::size_t limit_of(const Request& request) {
  return number_parameter(request, "limit", {.fallback = 100, .least = 1, .most = 10'000});
}

bool flag_parameter(const Request& request, const std::string& name) {
  return number_parameter(request, name, {.most = 1}) == 1;
}

std::vector<std::string> list_parameter(const Request& request, const std::string& name) {
  constexpr std::size_t most_items = 100;
  std::vector<std::string> items = split_records(parameter(request, name), ',');
  if (items.size() > most_items)
    throw Refusal{400, "{} has {} items; expected up to {}", name, items.size(), most_items};
  return items;
}

bool is_asked_for(const Case& subject, const Request& request) {
  const std::string scene = parameter(request, "scene");
  const std::string size = parameter(request, "size");
  const std::int64_t entities =
      number_parameter(request, "entities", {.fallback = -1, .most = INT32_MAX});
  return (scene.empty() || scene == subject.scene) &&
         (size.empty() || size == to_string(subject.size)) &&
         (entities < 0 || !subject.entities || entities == subject.entities);
}

Json body_of(const Request& request, const std::string& schema) {
  try {
    Json json = parse_json(request.body);
    request_schema(schema).require(json);
    return json;
  } catch (const Error& error) {
    throw Refusal{400, "the body is not valid: {}", error.what()};
  }
}

Id id_of(const Request& request) {
  return parse_number<Id>(request.path.at(3)).value_or(0);
}

WatchedProject& project_named(Service& service, const std::string& name) {
  std::vector<std::string> names;
  for (WatchedProject& project : service.projects) {
    if (name.empty() || name == names.emplace_back(project.settings().name)) return project;
  }
  throw Refusal{404, "there is no project \"{}\"{}", name, suggestion(name, names)};
}

std::string class_named(const WatchedProject& project, const std::string& name) {
  const std::vector<std::string>& classes = project.settings().classes;
  if (name.empty()) return classes.front();
  if (project.has_class(name)) return name;
  throw Refusal{404, "{} has no class \"{}\"{}", project.settings().name, name,
                project.has_class("") ? "" : suggestion(name, classes)};
}

Branch branch_of(const Connection& db, const WatchedProject& project, const Request& request) {
  const std::string name = parameter(request, "branch");
  const std::string machine_class = class_named(project, parameter(request, "class"));
  if (name.empty()) {
    const std::vector<Branch> live = project.branches(db, machine_class);
    return live.empty() ? Branch{.project = project.settings().name, .machine_class = machine_class}
                        : live.front();
  }
  if (auto branch = find_branch(db, project.settings().name, name, machine_class)) return *branch;
  throw Refusal{404, "{} has not followed a branch \"{}\"", project.settings().name, name};
}

std::string resolve_revision(WatchedProject& project, const std::string& revision) {
  if (revision.starts_with('@') || revision.substr(0, revision.find_first_of("~^")) == "HEAD") {
    throw Refusal{400, "the server cannot know your HEAD; name a branch, a tag or a hash"};
  }
  // Git's other forms can search every commit's message with a pattern.
  const bool is_plain = !revision.empty() && revision.size() <= 255 &&
                        std::ranges::none_of(revision, [](unsigned char letter) {
                          return letter <= ' ' || letter == ':' || letter == '{';
                        });
  if (const auto commit = is_plain ? project.clone().find_commit(revision) : std::nullopt)
    return *commit;
  throw Refusal{400, "\"{}\" is not a commit, branch or tag of {}; has it been pushed?",
                abridged(revision, 100), project.settings().name};
}

}  // namespace perfd::http
