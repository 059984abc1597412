#include "perfd/model/config.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t max_cases = 10'000;

bool offers(std::span<const SceneInfo> offered, const std::string& scene) {
  return std::ranges::find(offered, scene, &SceneInfo::name) != offered.end();
}

std::string no_such_scene(std::span<const SceneInfo> offered, const std::string& scene) {
  const auto names = collect(offered, &SceneInfo::name);
  return fmt::format("the game has no scene \"{}\"{}", scene, suggestion(scene, names));
}

std::string why_nothing_matches(const Budget& budget, std::span<const SceneInfo> offered) {
  if (budget.scene && !offers(offered, *budget.scene)) return no_such_scene(offered, *budget.scene);
  std::vector<std::string> wanted;
  if (budget.scene) wanted.push_back(fmt::format("scene \"{}\"", *budget.scene));
  if (budget.entities) wanted.push_back(fmt::format("{} entities", *budget.entities));
  if (budget.size) wanted.push_back("size " + to_string(*budget.size));
  if (budget.metric.is_per_ladder()) wanted.emplace_back("a ladder");
  return fmt::format("no suite has a case with {}", fmt::join(wanted, " and "));
}

}  // namespace

std::vector<Case> Suite::cases(std::span<const SceneInfo> offered) const {
  std::vector<Case> result;
  for (const SceneInfo& scene : offered) {
    if (!scenes.empty() && std::ranges::find(scenes, scene.name) == scenes.end()) continue;
    for (const Size size : sizes) {
      if (!scene.ladder) {
        result.push_back({scene.name, size, std::nullopt});
        continue;
      }
      for (const int rung : entities) result.push_back({scene.name, size, rung});
    }
    if (result.size() > max_cases) throw Error{"suite \"{}\" has over {} cases", name, max_cases};
  }
  std::ranges::sort(result);
  return result;
}

void Suite::require_scenes(std::span<const SceneInfo> offered) const {
  for (const std::string& scene : scenes) {
    if (!offers(offered, scene)) {
      throw Error{"perf.toml: suite \"{}\": {}", name, no_such_scene(offered, scene)};
    }
  }
}

const Suite& Config::suite(const std::string& suite_name) const {
  if (const auto found = suites.find(suite_name); found != suites.end()) return found->second;
  const auto names = collect(std::views::keys(suites));
  throw Error{"perf.toml has no suite \"{}\"{}", suite_name, suggestion(suite_name, names)};
}

void Config::require_budgets_match(std::span<const SceneInfo> offered) const {
  std::vector<Case> cases;
  for (const auto& [suite_name, suite] : suites) {
    std::ranges::move(suite.cases(offered), std::back_inserter(cases));
  }
  for (const Budget& budget : budgets) {
    if (std::ranges::none_of(cases, [&](const Case& subject) { return budget.covers(subject); })) {
      throw Error{"{}: the budget on {} matches no case: {}", budget.origin, budget.metric.label(),
                  why_nothing_matches(budget, offered)};
    }
  }
}

std::string command_for(const Config& config, const std::string& scene) {
  const std::string& args = config.scenes.at(scene).args;
  if (args.empty()) return config.run;
  // A command of several lines usually ends with a line break.
  return config.run.substr(0, config.run.find_last_not_of(" \t\r\n") + 1) + ' ' + args;
}

std::vector<SceneInfo> scenes_of_either(std::vector<SceneInfo> first,
                                        std::span<const SceneInfo> second) {
  for (const SceneInfo& scene : second) {
    if (std::ranges::find(first, scene) == first.end()) first.push_back(scene);
  }
  return first;
}

}  // namespace perfd
