// Stored things as the API and the webhooks show them. Add fields, but never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/comparisons.hpp"
#include "perfd/store/jobs.hpp"
#include "perfd/store/runs.hpp"
#include "perfd/store/tokens.hpp"

namespace perfd {

/// For an id or a time, where 0 is none.
Json number_or_null(std::int64_t number);

void to_json(Json& json, const Commit& commit);
void to_json(Json& json, const RunListing& run);
void to_json(Json& json, const Job& job);
void to_json(Json& json, const Alert& alert);
void to_json(Json& json, const StoredComparison& comparison);
void to_json(Json& json, const Token& token);

}  // namespace perfd
