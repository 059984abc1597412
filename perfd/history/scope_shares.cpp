#include "perfd/history/scope_shares.hpp"

#include <algorithm>
#include <cmath>

namespace perfd {
namespace {

/// Of a change. A scope with less is not worth a programmer's look.
constexpr double least_named_share = 0.02;
/// Less would be shown as 0.000.
constexpr double least_shown_ms = 0.0005;

/// A scope that the anchor lacks has only raw times, which move with the machine. Its part of the
/// raw frame does not.
Line on_steady_scale(Line scope, std::span<const Point> frames) {
  bool is_steady = true;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (scope[index] && !scope[index]->anchor && frames[index].anchor) is_steady = false;
  }
  if (is_steady) return scope;
  for (std::size_t index = 0; index < frames.size(); ++index) {
    if (scope[index] && frames[index].raw > 0)
      scope[index]->steady = scope[index]->raw * frames[index].steady / frames[index].raw;
  }
  return scope;
}

bool is_phase(std::string_view scope) {
  return std::ranges::find(phases, scope) != std::ranges::end(phases);
}

/// A scope such as `physics` does not say which phase it runs in, so that phase's self time counts
/// it again. The phase whose change is nearest to the excess gives it back.
void undo_double_counting(std::vector<Cause>& causes, double total_ms) {
  const double excess_ms = -unexplained_ms(causes, total_ms);
  const auto could_be_the_excess = [&](const Cause& cause) {
    return !is_phase(cause.scope.substr(0, cause.scope.find('/'))) &&
           cause.delta_ms * excess_ms > 0;
  };
  if (std::ranges::none_of(causes, could_be_the_excess)) return;
  Cause* host = nullptr;
  for (Cause& cause : causes) {
    if (!is_phase(cause.scope) || cause.delta_ms / excess_ms < 0.75) continue;
    if (host == nullptr || std::abs(cause.delta_ms) < std::abs(host->delta_ms)) host = &cause;
  }
  if (host != nullptr) host->delta_ms -= excess_ms;
}

}  // namespace

std::map<std::string, std::vector<Point>> self_times_by_result(
    std::span<const Point> frames, const std::map<std::string, Line>& scopes) {
  std::map<std::string, std::vector<Point>> self;
  for (const auto& [scope, line] : scopes) self[scope].resize(frames.size());
  const auto add = [](Point& sum, double ms, double error) {
    sum.steady += ms;
    sum.error = std::hypot(sum.error, error);
  };
  for (const auto& [scope, line] : scopes) {
    Line unclaimed = on_steady_scale(line, frames);
    std::vector<Point>& own = self.at(scope);
    for (std::size_t index = 0; index < frames.size(); ++index) {
      if (const auto& time = unclaimed[index]) add(own[index], time->steady, time->error);
    }
    // The parent is the nearest ancestor that a result has, and that may change along the way.
    for (std::string parent = scope; parent.find('/') != std::string::npos;) {
      parent.erase(parent.rfind('/'));
      const auto found = scopes.find(parent);
      if (found == scopes.end()) continue;
      std::vector<Point>& of_parent = self.at(parent);
      for (std::size_t index = 0; index < frames.size(); ++index) {
        if (!unclaimed[index] || !found->second[index]) continue;
        add(of_parent[index], -unclaimed[index]->steady, unclaimed[index]->error);
        unclaimed[index].reset();
      }
    }
  }
  return self;
}

double unexplained_ms(std::span<const Cause> causes, double total_ms) {
  for (const Cause& cause : causes) {
    if (cause.scope != other_scopes) total_ms -= cause.delta_ms;
  }
  return total_ms;
}

std::vector<Cause> itemise(std::vector<Cause> causes, double total_ms) {
  undo_double_counting(causes, total_ms);
  const double least_ms = std::max(least_shown_ms, least_named_share * std::abs(total_ms));
  std::erase_if(causes, [&](const Cause& cause) {
    return cause.scope == other_scopes || std::abs(cause.delta_ms) < least_ms;
  });
  std::ranges::sort(causes, {}, [](const Cause& cause) { return -std::abs(cause.delta_ms); });

  const double rest_ms = unexplained_ms(causes, total_ms);
  if (std::abs(rest_ms) < least_shown_ms && !causes.empty()) {
    causes.front().delta_ms += rest_ms;
  } else if (rest_ms != 0) {
    causes.push_back({std::string{other_scopes}, rest_ms});
  }
  return causes;
}

}  // namespace perfd
