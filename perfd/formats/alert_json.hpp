// The parts of alerts and investigations that are stored, or sent to a worker, as JSON.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/model/job.hpp"

namespace perfd {

void to_json(Json& json, const AlertEvent& event);
void from_json(const Json& json, AlertEvent& event);
void to_json(Json& json, const Span& span);
void from_json(const Json& json, Span& span);
void to_json(Json& json, const Inquiry& inquiry);
void from_json(const Json& json, Inquiry& inquiry);

}  // namespace perfd
