#include "perfd/service/notify/notifier.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "perfd/client/dashboard.hpp"
#include "perfd/client/github.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/notify/announcements.hpp"
#include "perfd/store/outbox.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr int longest_pause_s = 3600;
/// By then it is no longer news.
constexpr int give_up_after_s = 7 * 24 * 3600;

/// These three are all that can make a link or a mention.
std::string slack_escaped(std::string text) {
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  boost::replace_all(text, ">", "&gt;");
  return text;
}

/// An event as a message for Slack, or for anything that takes its incoming webhooks.
Json slack_message(const Json& event) {
  const Json& alert = event["alert"];
  const Json& culprit = alert["culprit"];
  const auto text = [](const Json& field) { return abridged(field.get<std::string>(), 1000); };
  const Json machine_class = alert.value("class", Json());
  const std::string where =
      text(alert["branch"]) + (machine_class.is_null() ? "" : ", class " + text(machine_class));
  std::string subject = fmt::format(
      "alert {} on {} ({}): {} \"{}\" by {}", alert["id"].get<Id>(), text(alert["project"]), where,
      short_hash(text(culprit["hash"])), text(culprit["subject"]), text(culprit["author"]));
  if (const std::size_t others = alert["suspects"].size() - 1) {
    subject += fmt::format(", or else {} just before it that could not be judged",
                           counted(others, "commit"));
  }
  std::string message =
      event["event"] == "alert.resolved"
          ? fmt::format("Fixed by {}: {}", short_hash(text(alert["fixed_by"])), subject)
          : fmt::format("New {}\n{}", subject, text(alert["summary"]));
  if (event["url"].is_string()) message += '\n' + text(event["url"]);
  return {{"text", slack_escaped(std::move(message))}, {"mrkdwn", false}};
}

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

/// `event` may be null, for news that only GitHub hears.
void enqueue_for_webhooks(Connection& db, const ServerSettings& settings,
                          const std::string& project, const Json& event, const Json& announcement) {
  for (const Webhook& webhook : settings.webhooks) {
    const Json& notification = webhook.format == WebhookFormat::github ? announcement : event;
    const bool listens =
        webhook.projects.empty() || std::ranges::count(webhook.projects, project) > 0;
    if (listens && !notification.is_null())
      enqueue_notification(db, webhook.name, to_text(notification));
  }
}

std::string link_to(const ServerSettings& settings, std::string_view page, Id id) {
  return settings.public_url.empty() ? "" : dashboard_address(settings.public_url, page, id);
}

}  // namespace

void notify(Connection& db, const ServerSettings& settings, const std::string& event, Id alert) {
  const Alert stored = find_alert(db, alert).value();
  const std::string link = link_to(settings, "alerts", alert);
  enqueue_for_webhooks(db, settings, stored.project,
                       {{"event", event}, {"alert", stored}, {"url", text_or_null(link)}},
                       announce_alert(stored, link));
}

void notify_of_comparison(Connection& db, const ServerSettings& settings,
                          const StoredComparison& comparison, const std::string& markdown) {
  enqueue_for_webhooks(
      db, settings, comparison.project, nullptr,
      announce_comparison(comparison, markdown, link_to(settings, "compare", comparison.id)));
}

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
