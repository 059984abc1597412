#include "perfd/model/shards.hpp"

#include <algorithm>

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace perfd {
namespace {

RC_GTEST_PROP(Shards, DealWholeLaddersEvenlyWhateverTheOrder, ()) {
  const int shards = *rc::gen::inRange(1, 9);
  std::vector<Case> cases;
  constexpr int most_rungs = 5;
  for (int scene = *rc::gen::inRange(1, 12); scene > 0; --scene) {
    for (int rung = *rc::gen::inRange(1, most_rungs + 1); rung > 0; --rung)
      cases.push_back({std::to_string(scene), {1, 1}, rung});
  }
  const std::map<Case, int> dealt = assign_shards(cases, shards);
  std::vector<int> loads(shards);
  for (const Case& subject : cases) {
    ++loads.at(dealt.at(subject) - 1);
    RC_ASSERT(dealt.at(subject) == dealt.at({subject.scene, subject.size, 1}));
  }
  RC_ASSERT(std::ranges::max(loads) - std::ranges::min(loads) <= most_rungs);
  std::ranges::reverse(cases);
  cases.push_back(cases.front());
  const bool is_the_same = assign_shards(cases, shards) == dealt;
  RC_ASSERT(is_the_same);
}

}  // namespace
}  // namespace perfd
