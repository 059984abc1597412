#include "perfd/model/metric.hpp"

#include <tuple>

#include "perfd/support/error.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

Metric Metric::parse(std::string_view name, const std::string& scope, const Channels& described) {
  const std::string channel{name.substr(0, name.rfind('.'))};
  if (scope.empty() && channel == kinds::scope.name)
    throw Error{"metric \"{}\" needs a scope", name};

  std::vector<Metric> candidates;
  for (const MetricKind* kind : kinds::all) {
    if (const Metric whole{kind}; scope.empty() && !whole.is_of_frames())
      candidates.push_back(whole);
  }
  for (const Statistic statistic : all_statistics) {
    candidates.push_back(scope.empty() ? Metric{&kinds::channel, channel, statistic,
                                                describe_channel(channel, described)}
                                       : Metric{&kinds::scope, scope, statistic});
  }

  std::vector<std::string> names;
  for (const Metric& candidate : candidates) {
    if (names.emplace_back(candidate.name()) == name) return candidate;
  }
  throw Error{"no metric \"{}\"{}{}", name, scope.empty() ? "" : " for a scope",
              suggestion(name, names)};
}

Metric Metric::parse_label(const std::string& label, const Channels& described) {
  for (const MetricKind* kind : kinds::all) {
    if (label == kind->name) return {kind};
  }
  const std::size_t dot = label.rfind('.');
  const std::string series = label.substr(0, dot), suffix = fmt::format(" {}", kinds::scope.name);
  const Statistic statistic =
      parse_spelling<Statistic>(label.substr(dot + 1)).value_or(Statistic{});
  if (series.ends_with(suffix))
    return {&kinds::scope, series.substr(0, series.size() - suffix.size()), statistic};
  return {&kinds::channel, series, statistic, describe_channel(series, described)};
}

std::string Metric::name() const {
  if (!is_of_frames()) return kind->name;
  return fmt::format("{}.{}", is_channel() ? series : kind->name, spelling(statistic));
}

std::string Metric::label() const {
  return is_scope() ? series + ' ' + name() : name();
}

bool Metric::needs_fresh_process() const {
  const auto* of_round = source<MetricKind::OfRound>();
  return of_round != nullptr && of_round->needs_fresh_process;
}

std::strong_ordering Metric::operator<=>(const Metric& other) const {
  if (kind != other.kind)
    return std::ranges::find(kinds::all, kind) <=> std::ranges::find(kinds::all, other.kind);
  return std::tie(series, statistic) <=> std::tie(other.series, other.statistic);
}

}  // namespace perfd
