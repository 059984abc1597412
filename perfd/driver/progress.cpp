#include "perfd/driver/progress.hpp"

#include <cmath>

#include <fmt/core.h>

#include "perfd/verdict/instruments.hpp"

namespace perfd {

void ProgressReporter::foresee(const Outlook& outlook) {
  rounds_left_.clear();
  for (const auto& [pace, cases] : outlook.rounds_left)
    rounds_left_[pace] = {cases.begin(), cases.end()};
  for (const auto& [subject, metric] : outlook.undecided)
    watched_.insert_or_assign(subject, metric);
  is_forecast_ = outlook.is_forecast;
  for (auto& [subject, estimate] : estimates_) {
    estimate.is_open = std::ranges::any_of(
        rounds_left_, [&](const auto& at_pace) { return at_pace.second.contains(subject); });
  }
  outline_due_ = {};
}

void ProgressReporter::starting(const Case& subject, Pace pace, std::size_t number) {
  if (Clock::now() >= outline_due_) {
    outline_ = {
        .time_left = time_left(), .is_round = true, .may_take_longer = compares_ && !is_forecast_};
    for (const auto& [each, estimate] : estimates_) outline_.estimates.push_back(estimate);
    outline_due_ = deadline_in(Seconds{outline_.time_left ? 0.2 : 0});
  }
  constexpr std::array how{"alone", "on all cores", "on one core"};
  outline_.stage = compares_
                       ? fmt::format("round {} {}", number, how.at(static_cast<std::size_t>(pace)))
                       : fmt::format("round {} of {:.0f}", number,
                                     number - 1 + std::max(rounds_left_[pace][subject], 1.0));
  outline_.detail = to_string(subject);
  monitor_.report(outline_);
}

void ProgressReporter::finished(const Case& subject, Pace pace, Seconds time, double share) {
  round_times_[subject][pace] = time / share;
  double& left = rounds_left_[pace][subject];
  left = std::max(left - share, 0.0);
}

void ProgressReporter::estimate(const Run& base, const Run& head, const Case& subject) {
  if (!compares_ || !base.cases.contains(subject) || !head.cases.contains(subject)) return;
  const auto watched = watched_.find(subject);
  const Metric metric =
      watched != watched_.end() ? watched->second : Metric::frame_ms(Statistic::median);
  const Difference difference = Instruments{base, head, metric, {&subject, 1}}.best();
  if (difference.rounds() < 2 || difference.base() <= 0) return;
  const auto [low, high] = difference.bounds(0.025);
  const double unit = difference.base();
  estimates_[subject] = {to_string(subject), metric.label(), difference.amount() / unit,
                         low / unit,         high / unit,    difference.rounds()};
}

std::optional<Seconds> ProgressReporter::time_left() const {
  if (round_times_.empty()) return std::nullopt;
  Seconds total{0};
  for (const auto& [pace, cases] : rounds_left_) {
    for (const auto& [subject, rounds] : cases) {
      // A case not yet played is guessed to be like the one before it, its nearest rung.
      const auto after = round_times_.upper_bound(subject);
      const auto& known = (after == round_times_.begin() ? after : std::prev(after))->second;
      const Seconds each = (known.contains(pace) ? known.find(pace) : known.begin())->second;
      total += each * rounds / (pace == Pace::one_core ? lanes_ : 1);
    }
  }
  return is_forecast_ ? std::min<Seconds>(total, std::max(deadline_ - Clock::now(), {})) : total;
}

}  // namespace perfd
