#include "perfd/model/metrics/kinds.hpp"

namespace perfd::kinds {
namespace {

const Series* find_channel(const Round& round, const std::string& name) {
  const auto found = round.channels.find(name);
  return found != round.channels.end() ? &found->second : nullptr;
}

const Series* find_scope(const Round& round, const std::string& name) {
  if (const auto found = round.scopes.find(name); found != round.scopes.end())
    return &found->second;
  return std::ranges::count(phases, name) > 0 ? find_channel(round, name + "_ms") : nullptr;
}

}  // namespace

// Each channel has a quantity of its own.
const MetricKind channel{"channel", {}, MetricKind::OfFrames{find_channel}};
const MetricKind scope{"scope_ms", Quantity::in("ms"), MetricKind::OfFrames{find_scope}};

}  // namespace perfd::kinds
