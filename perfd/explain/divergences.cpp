#include "perfd/explain/divergences.hpp"

#include "perfd/model/picture.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/verdict/other_work.hpp"

namespace perfd {

std::vector<Divergence> find_divergences(const Run& base, const Run& head) {
  std::vector<Divergence> divergences;
  for (const Case& subject : common_cases(base, head)) {
    if (ends_otherwise_by_chance(base, head, subject)) continue;
    const CaseRecord& before = base.cases.at(subject);
    const CaseRecord& after = head.cases.at(subject);
    Divergence found{subject, before.any_round().state_hash, after.any_round().state_hash};
    found.lost_picture = !before.picture.empty() && after.picture.empty();
    if (!before.picture.empty() && !after.picture.empty()) {
      found.changed_pixels = changed_fraction(before.picture, after.picture, 0);
    }
    if (const Parting* parting = parting_of(base, head, subject))
      found.first_frame = parting->frame;
    if (found.state_differs() || found.changed_pixels > 0 || found.lost_picture) {
      divergences.push_back(std::move(found));
    }
  }
  return divergences;
}

}  // namespace perfd
