// Stored things as the API and the webhooks show them. Add fields, but never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/model/metric.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/comparisons.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/store/tokens.hpp"

namespace perfd {

/// For an id or a time, where 0 is none.
Json number_or_null(std::int64_t number);

Json document(const Commit& commit);
Json document(const RunListing& run);
Json document(const Job& job);
Json document(const Alert& alert);
Json document(const StoredComparison& comparison);
Json document(const Token& token);

/// How much of the increase in one of a verdict's `changes` may remain in a commit that has fixed
/// it: half, as a fraction of the base.
double forgivable_increase(const Json& change);

/// The `Metric` that one of a verdict's `changes` is about.
Metric metric_of_change(const Json& change);

}  // namespace perfd
