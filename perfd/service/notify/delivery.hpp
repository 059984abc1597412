#pragma once

#include <list>
#include <stop_token>
#include <string>
#include <vector>

#include "perfd/service/settings.hpp"
#include "perfd/store/store.hpp"

namespace perfd {

/// Empties the outbox, with a thread for each webhook, so that a slow one delays no other. A
/// notification is removed only after its answer, so it may arrive twice, with the same `id`.
class Delivery {
 public:
  Delivery(Store& store, const ServerSettings& settings);
  ~Delivery();

  /// `stop` must have been requested by the time that this is destroyed.
  void start(const std::stop_token& stop);
  /// One for each webhook that keeps failing.
  std::vector<std::string> problems() const;

 private:
  class Sender;
  std::list<Sender> senders_;
};

}  // namespace perfd
