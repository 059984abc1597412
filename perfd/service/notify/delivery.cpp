#include "perfd/service/notify/delivery.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "perfd/service/log.hpp"
#include "perfd/service/notify/attempt.hpp"
#include "perfd/service/periodic_task.hpp"

namespace perfd {
namespace {

constexpr Seconds outbox_interval{1};
constexpr int longest_pause_s = 3600;
/// By then it is no longer news.
constexpr int give_up_after_s = 7 * 24 * 3600;
/// Fewer failures are everyday events.
constexpr int failures_of_a_problem = 2;
constexpr Id every_notification = std::numeric_limits<Id>::max();

int pause_s_after(const Attempt& attempt, int earlier_attempts) {
  // One more, because the outbox counts from the start of the present second.
  const int asked_s = static_cast<int>(attempt.retry_after.count()) + 1;
  return std::max(asked_s, std::min(longest_pause_s, 2 << std::min(earlier_attempts, 12)));
}

}  // namespace

/// Sends one webhook its notifications, oldest first.
///
/// A refusal such as a 404 may be meant for one notification or for all, so the later ones are
/// tried too. If none is taken, the address is wrong, and all are kept for when it is mended. If
/// one is, those before it that are refused once more are given up.
class Delivery::Sender {
 public:
  Sender(Store& store, Webhook webhook)
      : store_{store},
        webhook_{std::move(webhook)},
        task_{"webhook " + webhook_.name, outbox_interval, [this] {
                send_all_due();
                return false;
              }} {}

  void start(const std::stop_token& stop) {
    stop_ = stop;
    task_.start(stop);
  }

  std::string problem() const { return task_.problem(); }

 private:
  void send_all_due() {
    save_unsaved();
    while (!stop_.stop_requested()) {
      const std::optional<Notification> oldest = next_after(0);
      if (!oldest) return;
      if (!oldest->is_due && !next_after(paused_through_)) return throw_if_failing(*oldest);
      send_from(*oldest);
    }
  }

  /// What a task throws is its problem.
  void throw_if_failing(const Notification& oldest) const {
    if (oldest.attempts >= failures_of_a_problem && !webhook_.url.empty())
      throw Error{"webhook \"{}\" keeps failing: {}", webhook_.name, last_failure_};
  }

  /// Ends by removing one notification, or by postponing them all.
  void send_from(const Notification& oldest) {
    for (Notification notification = oldest;;) {
      const Attempt attempt = try_to_send(notification, webhook_, stop_);
      if (attempt.result == Attempt::delivered) {
        newest_delivered_ = std::max(newest_delivered_, notification.id);
        return remove(notification, attempt);
      }
      if (stop_.stop_requested()) return;
      if (is_hopeless(notification, attempt)) return remove(notification, attempt);
      if (attempt.result == Attempt::unavailable)
        return postpone(oldest, every_notification, attempt);

      std::optional<Notification> later = next_after(notification.id);
      if (!later) return postpone(oldest, notification.id, attempt);
      notification = std::move(*later);
    }
  }

  bool is_hopeless(const Notification& notification, const Attempt& attempt) const {
    return attempt.result == Attempt::rejected || notification.age_s > give_up_after_s ||
           (attempt.result == Attempt::refused && notification.id < newest_delivered_);
  }

  void remove(const Notification& notification, const Attempt& attempt) {
    const bool is_delivered = attempt.result == Attempt::delivered;
    log_event(is_delivered ? Severity::info : Severity::error,
              is_delivered ? "webhook.delivered" : "webhook.abandoned",
              {{"webhook", webhook_.name},
               {"notification", std::to_string(notification.id)},
               {"why", attempt.why}});
    paused_through_ = 0;
    save([id = notification.id](Connection& db) { remove_notification(db, id); });
  }

  void postpone(const Notification& oldest, Id through, const Attempt& attempt) {
    const int pause_s = pause_s_after(attempt, oldest.attempts);
    paused_through_ = through;
    last_failure_ = attempt.why;
    log_event(
        Severity::error, "webhook.failed",
        {{"webhook", webhook_.name}, {"why", attempt.why}, {"pause_s", std::to_string(pause_s)}});
    save([id = oldest.id, pause_s](Connection& db) { postpone_notification(db, id, pause_s); });
  }

  std::optional<Notification> next_after(Id id) const {
    return store_.read(next_notification, webhook_.name, id);
  }

  /// On a full disk it is the write that must be tried again, and not the sending.
  void save(std::function<void(Connection&)> change) {
    unsaved_ = std::move(change);
    save_unsaved();
  }

  void save_unsaved() {
    if (unsaved_) store_.write(std::cref(unsaved_));
    unsaved_ = nullptr;
  }

  Store& store_;
  const Webhook webhook_;
  std::stop_token stop_;
  Id newest_delivered_ = 0;
  /// The newest that the pause of the oldest holds for. A newer one ends the pause.
  Id paused_through_ = every_notification;
  std::string last_failure_ = "it has not been tried since perfd started";
  std::function<void(Connection&)> unsaved_;
  PeriodicTask task_;
};

Delivery::Delivery(Store& store, const ServerSettings& settings) {
  for (const Webhook& webhook : settings.webhooks) senders_.emplace_back(store, webhook);
  // What is left for a webhook that has gone waits out its week, in case it comes back.
  for (const std::string& name : store.read(webhooks_in_outbox)) {
    if (std::ranges::count(settings.webhooks, name, &Webhook::name) == 0)
      senders_.emplace_back(store, Webhook{.name = name});
  }
}

Delivery::~Delivery() = default;

void Delivery::start(const std::stop_token& stop) {
  for (Sender& sender : senders_) sender.start(stop);
}

std::vector<std::string> Delivery::problems() const {
  std::vector<std::string> found;
  for (const Sender& sender : senders_) found.push_back(sender.problem());
  std::erase(found, "");
  return found;
}

}  // namespace perfd
