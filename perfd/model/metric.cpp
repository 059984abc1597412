#include "perfd/model/metric.hpp"

#include <vector>

#include "perfd/support/error.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

using Kind = Metric::Kind;

constexpr std::string_view scope_channel = "scope_ms";
/// The metrics that take no statistic.
constexpr std::array whole_kinds{std::pair{Kind::setup_ms, "setup_ms"},
                                 std::pair{Kind::peak_rss_kb, "peak_rss_kb"},
                                 std::pair{Kind::marginal_us, "marginal_us"},
                                 std::pair{Kind::smooth_60_up_to, "smooth_60_up_to"},
                                 std::pair{Kind::state_changed, "state_changed"},
                                 std::pair{Kind::pixels_changed_percent, "pixels_changed_percent"}};

}  // namespace

Metric Metric::parse(std::string_view name, const std::string& scope) {
  const std::string channel{name.substr(0, name.rfind('.'))};
  if (scope.empty() && channel == scope_channel) throw Error{"metric \"{}\" needs a scope", name};

  std::vector<Metric> candidates;
  if (scope.empty()) {
    for (const auto& [kind, known] : whole_kinds) candidates.push_back({kind});
  }
  for (const Statistic statistic : all_statistics) {
    candidates.push_back(scope.empty() ? of_channel(channel, statistic)
                                       : Metric{Kind::scope, scope, statistic});
  }

  std::vector<std::string> names;
  for (const Metric& candidate : candidates) {
    if (candidate.name() == name) return candidate;
    names.push_back(candidate.name());
  }
  throw Error{"no metric \"{}\"{}{}", name, scope.empty() ? "" : " for a scope",
              suggestion(name, names)};
}

std::string Metric::name() const {
  for (const auto& [whole, known] : whole_kinds) {
    if (whole == kind) return known;
  }
  return fmt::format("{}.{}", kind == Kind::scope ? scope_channel : series, spelling(statistic));
}

std::string Metric::label() const {
  return kind == Kind::scope ? series + ' ' + name() : name();
}

}  // namespace perfd
