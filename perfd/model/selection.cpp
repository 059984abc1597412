#include "perfd/model/selection.hpp"

#include <set>

namespace perfd {
namespace {

template <typename Value>
std::vector<Value> each_once(const std::vector<Value>& values) {
  const std::set<Value> unique{values.begin(), values.end()};
  return {unique.begin(), unique.end()};
}

}  // namespace

Selection Selection::covering(const Run& run, const std::vector<Case>& cases) {
  Selection selection;
  if (!run.suite.empty()) selection.suite = run.suite;
  for (const Case& subject : cases) {
    selection.scenes.push_back(subject.scene);
    selection.sizes.push_back(to_string(subject.size));
    if (subject.entities) selection.entities.push_back(*subject.entities);
  }
  return {selection.suite, each_once(selection.scenes), each_once(selection.entities),
          each_once(selection.sizes)};
}

Suite Selection::apply_to(const Config& config) const {
  Suite result = config.suite(suite);
  if (!scenes.empty()) result.scenes = each_once(scenes);
  if (!entities.empty()) result.entities = each_once(entities);
  if (!sizes.empty()) {
    result.sizes.clear();
    for (const std::string& size : sizes) result.sizes.push_back(Size::parse(size));
    result.sizes = each_once(result.sizes);
  }
  return result;
}

Config Selection::adapt(Config config) const {
  for (Budget& budget : config.budgets) budget.may_be_absent = !scenes.empty() || !entities.empty();
  if (!entities.empty() && each_once(entities) != each_once(config.suite(suite).entities)) {
    std::erase_if(config.budgets,
                  [](const Budget& budget) { return budget.metric.is_per_ladder(); });
  }
  return config;
}

}  // namespace perfd
