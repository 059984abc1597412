#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "perfd/model/comparison.hpp"
#include "perfd/store/list_filter.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// Two commits that took turns until the base's budgets were decided.
struct StoredComparison {
  Id id = 0;
  std::string project, suite, base, head;
  Id base_run = 0, head_run = 0;
  Verdict verdict = Verdict::pass;
  std::string summary, machine_class;
};

struct ComparisonFilter {
  /// Both are empty, or neither is.
  std::string base, head;
  std::optional<Verdict> verdict;
};

/// `report` is the text of `verdict_json`.
Id add_comparison(Connection& db, const StoredComparison& comparison, std::string_view report);
std::optional<StoredComparison> find_comparison(const Connection& db, Id id);
/// Newest first.
std::vector<StoredComparison> comparisons_of(const Connection& db, const std::string& base,
                                             const std::string& head);
std::vector<StoredComparison> list_comparisons(const Connection& db, const ListFilter& list,
                                               const ComparisonFilter& filter);
/// Of a comparison that exists.
std::string comparison_report(const Connection& db, Id id);

}  // namespace perfd
