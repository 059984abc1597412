#include "perfd/core/metric.hpp"

#include <vector>

#include "perfd/core/error.hpp"
#include "perfd/core/text.hpp"

namespace perfd {
namespace {

using Kind = Metric::Kind;

constexpr std::string_view scope_channel = "scope_ms";
constexpr std::array whole_kinds{Kind::setup_ms, Kind::peak_rss_kb, Kind::marginal_us,
                                 Kind::smooth_60_up_to};

std::string_view name_of(Statistic statistic) {
  constexpr std::array names{"median", "mean", "p95", "p99", "max"};
  return names.at(static_cast<std::size_t>(statistic));
}

}  // namespace

Metric Metric::parse(std::string_view name, const std::string& scope) {
  const std::string channel{name.substr(0, name.rfind('.'))};
  if (scope.empty() && channel == scope_channel) throw Error{"metric \"{}\" needs a scope", name};

  std::vector<Metric> candidates;
  if (scope.empty()) {
    for (const Kind kind : whole_kinds) candidates.push_back({kind});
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
  switch (kind) {
    case Kind::channel:
      return fmt::format("{}.{}", series, name_of(statistic));
    case Kind::scope:
      return fmt::format("{}.{}", scope_channel, name_of(statistic));
    case Kind::setup_ms:
      return "setup_ms";
    case Kind::peak_rss_kb:
      return "peak_rss_kb";
    case Kind::marginal_us:
      return "marginal_us";
    case Kind::smooth_60_up_to:
      break;
  }
  return "smooth_60_up_to";
}

std::string Metric::label() const {
  return kind == Kind::scope ? series + ' ' + name() : name();
}

}  // namespace perfd
