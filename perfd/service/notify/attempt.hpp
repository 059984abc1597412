// One try at sending one notification, and what the answer means.
#pragma once

#include <chrono>
#include <stop_token>
#include <string>

#include "perfd/service/settings.hpp"
#include "perfd/store/outbox.hpp"

namespace perfd {

struct Attempt {
  enum Result {
    delivered,
    /// This notification will never be taken.
    rejected,
    /// Either this notification is at fault or the address is, and the answer does not say which.
    refused,
    /// No notification would be taken just now.
    unavailable,
  };

  Result result;
  /// It holds no secret.
  std::string why;
  std::chrono::seconds retry_after{};
};

Attempt try_to_send(const Notification& notification, const Webhook& webhook,
                    const std::stop_token& stop);

}  // namespace perfd
