#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/service/alerts/survey.hpp"

namespace perfd {

/// A branch as `GET overview` gives it.
Json overview_document(const Connection& db, WatchedProject& project, const Survey& survey);

}  // namespace perfd
