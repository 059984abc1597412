#pragma once

#include "perfd/formats/json.hpp"

namespace perfd {

/// An event as a message for Slack, or for anything that takes its incoming webhooks.
Json slack_message(const Json& event);

}  // namespace perfd
