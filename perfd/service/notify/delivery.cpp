#include "perfd/service/notify/delivery.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "perfd/client/github.hpp"
#include "perfd/service/log.hpp"
#include "perfd/service/notify/announcements.hpp"
#include "perfd/service/notify/slack_message.hpp"
#include "perfd/store/outbox.hpp"

namespace perfd {
namespace {

constexpr int longest_pause_s = 3600;
/// By then it is no longer news.
constexpr int give_up_after_s = 7 * 24 * 3600;

/// Throws unless it was heard.
void send_notification(const Notification& notification, const Webhook& webhook,
                       const std::stop_token& stop) {
  Json event = parse_json(notification.event);
  if (webhook.format == WebhookFormat::github) return tell_github(event, webhook, stop);
  event["id"] = notification.id;
  const std::string body =
      to_text(webhook.format == WebhookFormat::slack ? slack_message(event) : event);
  const Reply reply = perform({.url = webhook.url, .body = body, .stop = stop});
  if (reply.status / 100 != 2) throw Error{"it answered {}", reply.status};
}

struct Attempt {
  /// Empty if it was heard.
  std::string failure;
  bool is_last = false;
  int least_pause_s = 0;
};

Attempt try_to_send(const Notification& notification, const ServerSettings& settings,
                    const std::stop_token& stop) {
  const auto webhook = std::ranges::find(settings.webhooks, notification.webhook, &Webhook::name);
  if (webhook == settings.webhooks.end()) return {"it is no longer configured"};
  try {
    send_notification(notification, *webhook, stop);
    return {"", true};
  } catch (const RateLimited& limit) {
    return {limit.what(), false, static_cast<int>(limit.wait.count())};
  } catch (const Rejected& refusal) {
    return {refusal.what(), true};
  } catch (const std::exception& error) {
    return {boost::replace_all_copy(std::string{error.what()}, webhook->url, "its address")};
  }
}

}  // namespace

bool deliver_notifications(Store& store, const ServerSettings& settings,
                           const std::stop_token& stop) {
  const std::vector<Notification> notifications = store.read(due_notifications);
  for (const Notification& notification : notifications) {
    const auto [failure, is_last, least_pause_s] = try_to_send(notification, settings, stop);
    const bool is_over = is_last || notification.age_s > give_up_after_s;
    const int pause_s = std::max(
        least_pause_s, std::min(longest_pause_s, 2 << std::min(notification.attempts, 12)));
    store.write([&](Connection& db) {
      is_over ? remove_notification(db, notification.id)
              : postpone_notification(db, notification.id, pause_s);
    });
    const char* failed = is_over ? "webhook.abandoned" : "webhook.failed";
    log_event(failure.empty() ? Severity::info : Severity::error,
              failure.empty() ? "webhook.delivered" : failed,
              {{"webhook", notification.webhook}, {"why", failure}});
  }
  return !notifications.empty();
}

}  // namespace perfd
