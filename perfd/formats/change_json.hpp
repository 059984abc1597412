// A verdict's `changes`, which are also an alert's stored evidence. The fields are a public
// interface: add to them, read new ones as optional, and never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/model/comparison.hpp"

namespace perfd {

void to_json(Json& json, const Cause& cause);
void to_json(Json& json, const Change& change);
/// What the JSON leaves out stays empty: the rungs, and all of the budget but its limit and origin.
void from_json(const Json& json, Change& change);

}  // namespace perfd
