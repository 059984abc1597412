// Whether both builds did the same work, so that "faster because the sprites vanished" can fail.
#include "perfd/model/metrics/kinds.hpp"
#include "perfd/model/picture.hpp"

namespace perfd::kinds {

const MetricKind state_changed{
    "state_changed",
    {"", Better::lower, Measured::exact},
    MetricKind::OfBuilds{
        [](const CaseRecord& record) { return !record.any_round().state_hash.empty(); },
        [](const CaseRecord& base, const CaseRecord& head, int) {
          return base.any_round().state_hash != head.any_round().state_hash ? 1.0 : 0.0;
        }},
    "the game to answer `capture` with a state hash"};

const MetricKind pixels_changed_percent{
    "pixels_changed_percent",
    {"%", Better::lower, Measured::exact},
    MetricKind::OfBuilds{[](const CaseRecord& record) { return !record.picture.empty(); },
                         [](const CaseRecord& base, const CaseRecord& head, int tolerance) {
                           return 100 * changed_fraction(base.picture, head.picture, tolerance);
                         }},
    "the game to answer `capture` with an image"};

}  // namespace perfd::kinds
