// Notifications that have not been delivered yet.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

struct Notification {
  Id id = 0;
  /// JSON.
  std::string event;
  int attempts = 0;
  Timestamp age_s = 0;
  /// False while it is postponed.
  bool is_due = true;
};

void enqueue_notification(Connection& db, const std::string& webhook, const std::string& event);
/// The webhook's oldest with an id above `after`.
std::optional<Notification> next_notification(const Connection& db, const std::string& webhook,
                                              Id after);
std::vector<std::string> webhooks_in_outbox(const Connection& db);
void postpone_notification(Connection& db, Id id, int seconds);
void remove_notification(Connection& db, Id id);
std::size_t count_notifications(const Connection& db);

}  // namespace perfd
