// What perfd tells GitHub. Each is kept in the outbox as JSON until it has been heard.
#pragma once

#include <stop_token>
#include <string>

#include "perfd/formats/json.hpp"
#include "perfd/service/settings.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/comparisons.hpp"

namespace perfd {

/// For the culprit, and the pull request that brought it in.
Json announce_alert(const Alert& alert, const std::string& link);
/// For the head of a comparison that somebody asked for, and its pull requests.
Json announce_comparison(const StoredComparison& comparison, const std::string& markdown,
                         const std::string& link);

void tell_github(const Json& stored, const Webhook& github, const std::stop_token& stop);

}  // namespace perfd
