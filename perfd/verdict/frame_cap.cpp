#include "perfd/verdict/frame_cap.hpp"

#include <algorithm>
#include <cmath>

#include "perfd/support/collect.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

constexpr std::array<double, 2> commonest_rates{60, 30};
/// Nothing but a display has periods like these.
constexpr std::array<double, 12> display_rates{60, 30, 24, 45, 72, 75, 90, 120, 144, 165, 240, 360};
/// Limiters use these too, but so does any code that waits for some round number of ms.
constexpr std::array<double, 9> round_rates{20, 25, 40, 50, 80, 100, 125, 200, 250};

/// All the frames that one build played of one case.
struct Frames {
  Frames(const Run& run, const Case& subject)
      : samples{run, subject, Pace::one_core},
        is_clocked{std::ranges::any_of(samples.rounds(), &Round::is_clocked)},
        is_captured{run.imported && run.imported->of_frames},
        times{all_frames_of(samples.rounds(), Metric::frame_ms(Statistic::median))} {}

  std::optional<double> median_of(const char* channel) const {
    const Metric metric{&kinds::channel, channel, Statistic::median};
    return samples.has(metric) ? std::optional{samples.pooled(metric)} : std::nullopt;
  }
  bool sleeps() const { return is_clocked && median_of(cpu_channel) < 0.85 * median(times); }

  /// Whether many frames are within so many ms of the period. Noise lengthens the others.
  bool keep_to(double hertz, double shorter_ms, double longer_ms) const {
    const auto near = std::ranges::count_if(times, [&](double ms) {
      return ms >= 1000 / hertz - shorter_ms && ms <= 1000 / hertz + longer_ms;
    });
    constexpr long fewest_frames = 5;
    return near >= fewest_frames && 5 * near >= 2 * std::ssize(times);
  }
  /// A sleep ends a little late, and a wait for the display leaves out the time between frames.
  bool sleep_until(double hertz) const {
    return keep_to(hertz, 0.15, std::max(0.3, 30 / hertz)) && sleeps();
  }
  /// No work is as steady as a loop that watches the clock.
  bool spin_until(double hertz) const {
    const double slack_ms = std::min(0.015, 1.5 / hertz);
    return keep_to(hertz, slack_ms, slack_ms);
  }
  /// A capture's frames come early and late, but on average on time.
  bool were_shown_at(double hertz) const {
    return is_captured && keep_to(hertz, 30 / hertz, 30 / hertz) &&
           std::abs(median(times) * hertz / 1000 - 1) < 0.005;
  }

  Samples samples;
  bool is_clocked, is_captured;
  Series times;
};

std::optional<double> first_rate(std::span<const double> rates, auto fits) {
  const auto found = std::ranges::find_if(rates, fits);
  return found != rates.end() ? std::optional{*found} : std::nullopt;
}

/// The cases that a run shows to be capped by their own times.
std::map<Case, double> rates_kept_by(const Run& run) {
  std::map<Case, double> kept, perhaps;
  double quickest_ms = HUGE_VAL;
  for (const auto& [subject, record] : run.cases) {
    const Frames frames{run, subject};
    quickest_ms = std::min(quickest_ms, median(frames.times));
    const std::span<const double> rates = frames.is_clocked || frames.is_captured
                                              ? std::span<const double>{display_rates}
                                              : commonest_rates;
    if (const auto rate = first_rate(rates, [&](double hertz) {
          return frames.spin_until(hertz) || frames.were_shown_at(hertz);
        })) {
      kept[subject] = *rate;
    } else if (const auto slept =
                   first_rate(rates, std::bind_front(&Frames::sleep_until, &frames))) {
      perhaps[subject] = *slept;
    }
  }
  // A game that waits for its GPU sleeps too, and may take that long by chance. But a cap lets no
  // case be quicker, and holds many to one rate.
  std::map<double, std::size_t> cases_at;
  for (const auto& [subject, hertz] : perhaps) ++cases_at[hertz];
  for (const auto& [subject, hertz] : perhaps) {
    const bool is_likely = std::ranges::count(commonest_rates, hertz) > 0 || cases_at[hertz] >= 3;
    if (is_likely && quickest_ms > 0.9 * 1000 / hertz) kept[subject] = hertz;
  }
  return kept;
}

double hidden_work_ms(const Frames& base, const Frames& head) {
  double most_ms = 0;
  for (const char* channel : {cpu_channel, "update_ms"}) {
    const std::optional<double> before = base.median_of(channel), after = head.median_of(channel);
    if (before && after > 1.25 * *before) most_ms = std::max(most_ms, *after - *before);
  }
  const double frame_ms = median(base.times);
  const bool is_hidden = most_ms > 0.03 * frame_ms && median(head.times) - frame_ms < most_ms / 3;
  return is_hidden ? most_ms : 0;
}

/// Work that grew while the frame did not is proof enough for any rate, and for a cruder limiter.
std::optional<double> rate_that_hides(const Frames& base, const Frames& head) {
  const auto both_keep_to = [&](double hertz) {
    return std::ranges::all_of(std::array{&base, &head}, [&](const Frames* side) {
      const bool counts_whole_ms = hertz <= 60 && side->keep_to(hertz, 1.1, 1.1) && side->sleeps();
      return side->is_clocked &&
             (side->sleep_until(hertz) || side->spin_until(hertz) || counts_whole_ms);
    });
  };
  const std::optional<double> rate = first_rate(display_rates, both_keep_to);
  return rate ? rate : first_rate(round_rates, both_keep_to);
}

std::optional<double> shared_rate(const Frames& base, const Frames& head) {
  if (!base.is_clocked || base.samples.pace() == Pace::alone) return std::nullopt;
  Frames both = base;
  both.times = differences(collect(head.times, std::negate{}), base.times);
  // Frames that merely add up to a period vary more together than each does alone.
  const auto spread = [](const Series& times) {
    return percentile(times, 0.75) - percentile(times, 0.25);
  };
  if (2 * spread(both.times) >= std::max(spread(base.times), spread(head.times)))
    return std::nullopt;
  const auto fits = [&](double hertz) { return both.keep_to(hertz, 0.7, 0.25); };
  const std::optional<double> rate = first_rate(display_rates, fits);
  // Work that is quick in some processes and slow in others can add up to a round number too.
  return rate || !(base.sleeps() || head.sleeps()) ? rate : first_rate(round_rates, fits);
}

}  // namespace

std::map<Case, FrameCap> find_frame_caps(const Run& base, const Run& head) {
  std::map<Case, FrameCap> caps;
  for (const Run* run : {&base, &head}) {
    for (const auto& [subject, hertz] : rates_kept_by(*run)) caps[subject].hertz = hertz;
  }
  if (&base == &head) return caps;
  for (const Case& subject : common_cases(base, head)) {
    const Frames before{base, subject}, after{head, subject};
    if (!before.is_clocked) continue;
    const double hidden_ms = hidden_work_ms(before, after);
    if (const auto rate = hidden_ms > 0 ? rate_that_hides(before, after) : std::nullopt) {
      caps.try_emplace(subject, *rate).first->second.hidden_ms = hidden_ms;
    } else if (const auto shared =
                   are_paired(base, head) ? shared_rate(before, after) : std::nullopt) {
      caps[subject] = {*shared, true};
    }
  }
  return caps;
}

}  // namespace perfd
