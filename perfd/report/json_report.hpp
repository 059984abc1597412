// The fields here are a public interface: add to them, but never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/report/report.hpp"

namespace perfd {

Json hitches_json(const Hitches& hitches);
Json verdict_json(const Report& report);

}  // namespace perfd
