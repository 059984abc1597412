#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/service/alerts/survey.hpp"

namespace perfd {

/// A branch as `GET overview` gives it.
Json overview_document(const Connection& db, WatchedProject& project, const Survey& survey);

/// An SVG, for a README.
std::string badge_of(const Standing& standing);

}  // namespace perfd
