#pragma once

#include "perfd/formats/json.hpp"
#include "perfd/service/watch/watched_project.hpp"

namespace perfd {

/// Where a branch stands, as `GET overview` gives it. It costs the same however long the history.
Json standing_document(const Connection& db, WatchedProject& project, const Branch& branch);

/// An SVG of that document, for a README.
std::string standing_badge(const Json& standing);

}  // namespace perfd
