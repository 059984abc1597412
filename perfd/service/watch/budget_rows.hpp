// A branch's budgets, as `GET overview` gives them.
#pragma once

#include <optional>
#include <span>

#include "perfd/formats/json.hpp"
#include "perfd/service/alerts/survey.hpp"
#include "perfd/store/history.hpp"

namespace perfd {

/// Whether any covers a case of the newest result.
bool has_budgets(const Connection& db, WatchedProject& project, const Branch& branch);

/// The result that increases count from: the one before the oldest fault that is still there, or
/// else before the newest result, unless somebody has accepted that.
std::optional<HistoryEntry> base_of(const Connection& db, const Survey& survey,
                                    const HistoryEntry& newest);

/// Each budget in its worst case, and the worst of those first.
Json budget_rows(const Connection& db, const Survey& survey, std::span<const Budget> budgets,
                 const std::optional<HistoryEntry>& base, const HistoryEntry& newest);

}  // namespace perfd
