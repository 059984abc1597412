#include "perfd/service/notify/notifier.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/client/dashboard.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/service/notify/announcements.hpp"
#include "perfd/store/outbox.hpp"

namespace perfd {
namespace {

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

}  // namespace perfd
