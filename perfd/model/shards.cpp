#include "perfd/model/shards.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

Shard parse_shard(std::string_view text) {
  const std::size_t slash = std::min(text.find('/'), text.size());
  const Shard shard{parse_number<int>(text.substr(0, slash)).value_or(0),
                    parse_number<int>(text.substr(std::min(slash + 1, text.size()))).value_or(0)};
  if (shard.number < 1 || shard.number > shard.of || shard.of > max_shards) {
    throw Error{"\"{}\" is not a shard; expected one such as 2/4, of up to {}", text, max_shards};
  }
  return shard;
}

std::map<Case, int> assign_shards(std::span<const Case> cases, int shards) {
  std::map<Case, std::set<Case>> ladders;
  for (const Case& subject : cases) ladders[subject.ladder()].insert(subject);
  std::vector<std::set<Case>> groups = collect(std::views::values(ladders));
  // The longest first, each to the shard that has least so far.
  std::ranges::stable_sort(groups, std::greater{}, &std::set<Case>::size);
  std::vector<std::size_t> loads(shards);
  std::map<Case, int> numbers;
  for (const std::set<Case>& rungs : groups) {
    const auto lightest = std::ranges::min_element(loads);
    *lightest += rungs.size();
    for (const Case& rung : rungs) numbers[rung] = static_cast<int>(lightest - loads.begin()) + 1;
  }
  return numbers;
}

void join_shard(Run& joined, Run shard) {
  if (joined.cases.empty()) {
    joined = std::move(shard);
  } else {
    for (const Doubt& doubt : shard.doubts) add_doubt(joined.doubts, doubt);
    joined.cases.merge(shard.cases);
    if (!shard.cases.empty())
      throw Error{"two shards have measured {}", to_string(shard.cases.begin()->first)};
  }
  joined.shard.number = Shard::joined;
}

}  // namespace perfd
