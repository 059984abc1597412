// Notifications that have not been delivered yet.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

struct Notification {
  Id id = 0;
  std::string webhook;
  /// JSON.
  std::string event;
  int attempts = 0;
  Timestamp age_s = 0;
};

void enqueue_notification(Connection& db, const std::string& webhook, const std::string& event);
/// The oldest for each webhook, if it is due, so that each hears of events in their order.
std::vector<Notification> due_notifications(const Connection& db);
void postpone_notification(Connection& db, Id id, int seconds);
void remove_notification(Connection& db, Id id);
std::size_t count_notifications(const Connection& db);

}  // namespace perfd
