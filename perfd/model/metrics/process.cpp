#include "perfd/model/metrics/kinds.hpp"

namespace perfd::kinds {

const MetricKind setup_ms{
    "setup_ms", Quantity::in("ms"),
    MetricKind::OfRound{.read = [](const Round& round) { return round.setup_ms; },
                        .needs_fresh_process = true}};

const MetricKind peak_rss_kb{
    "peak_rss_kb", Quantity::in("kB"),
    MetricKind::OfRound{.read = [](const Round& round) { return round.peak_rss_kb; },
                        .needs_fresh_process = true}};

}  // namespace perfd::kinds
