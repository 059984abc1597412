// The fields here are a public interface: add to them, but never rename or remove one.
#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/report/report.hpp"

namespace perfd {

/// The run's header, with metrics in place of frames.
Json summary_json(const Run& run);
Json verdict_json(const Report& report);

}  // namespace perfd
