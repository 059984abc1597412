// Notifications that have not been delivered yet.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "perfd/store/store.hpp"

namespace perfd {

struct Letter {
  Id id = 0;
  std::string webhook;
  /// JSON.
  std::string event;
  int attempts = 0;
  Timestamp age_s = 0;
};

void post_letter(Connection& db, const std::string& webhook, const std::string& event);
/// The oldest for each webhook, if it is due, so that each hears of events in their order.
std::vector<Letter> due_letters(const Connection& db);
void postpone_letter(Connection& db, Id id, int seconds);
void remove_letter(Connection& db, Id id);
std::size_t count_letters(const Connection& db);

}  // namespace perfd
