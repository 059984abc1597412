#include "perfd/formats/change_json.hpp"

#include <random>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "perfd/explain/compare.hpp"
#include "tests/support/runs.hpp"

namespace perfd {
namespace {

TEST(ChangeJson, WhatAComparisonFindsReadsBackWhole) {
  const std::vector<Budget> limits = budgets(R"(metric = 'frame_ms.p95'
max_increase = '3%'
max = 5
[[budgets]]
scope = 'update/ai'
metric = 'scope_ms.mean'
max_increase = 0.1
[[budgets]]
metric = 'fps.median'
max_decrease = '3%'
min = 50
[channels.fps]
better = 'higher'
unit = 'fps')");
  std::mt19937 random{1};
  const auto any_run = [&](std::size_t count) {
    const double level = 3 + static_cast<double>(random() % 4);
    std::vector<Round> rounds;
    while (rounds.size() < count) {
      const double ms = std::normal_distribution{level, 0.05}(random);
      rounds.push_back(flat_round({{"frame_ms", ms}, {"fps", 200 / ms}}, {{"update/ai", ms - 1}}));
    }
    return stored_run(rounds);
  };
  for (std::size_t count = 0; count < 40; ++count) {
    const Json written = compare(any_run(1 + count % 8), any_run(1 + count % 8), limits).changes;
    ASSERT_GE(written.size(), limits.size());
    ASSERT_EQ(Json(parse_json(to_text(written)).get<std::vector<Change>>()), written);
  }
}

TEST(ChangeJson, EvidenceWithNoUnitOrDirectionGetsTheUsualOnes) {
  const Change change =
      parse_json(R"({"scene": "camp", "size": "320x180", "metric": "frame_ms.mean",
    "verdict": "fail", "budget": {"max_increase_fraction": 0.03, "origin": "perf.toml:9"},
    "base": 4, "head": 5, "delta": 1, "change": 0.25, "interval": null, "delta_interval": null,
    "drift": 0, "rounds": 3, "exact": false, "moved": true, "causes": []})");
  EXPECT_EQ(change.metric.quantity, Quantity::in("ms"));
  EXPECT_EQ(change.budget.value().describe_limit(), "+3%");
  EXPECT_EQ(change.relative(change.delta), 0.25);
}

}  // namespace
}  // namespace perfd
