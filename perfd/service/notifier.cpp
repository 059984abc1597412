#include "perfd/service/notifier.hpp"

#include <algorithm>

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "perfd/client/dashboard.hpp"
#include "perfd/client/transfer.hpp"
#include "perfd/core/text.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/outbox.hpp"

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

/// Returns why it failed, or nothing.
std::string send_letter(const Letter& letter, const Webhook& webhook, const std::stop_token& stop) {
  Json event = parse_json(letter.event);
  event["id"] = letter.id;
  const std::string body =
      to_text(webhook.format == WebhookFormat::slack ? slack_message(event) : event);
  try {
    const Reply reply = perform({.url = webhook.url, .body = body, .stop = stop});
    return reply.status / 100 == 2 ? "" : fmt::format("it answered {}", reply.status);
  } catch (const Error& error) {
    return boost::replace_all_copy(std::string{error.what()}, webhook.url, "its address");
  }
}

}  // namespace

void notify(Connection& db, const ServerSettings& settings, const std::string& event, Id alert) {
  const Alert stored = find_alert(db, alert).value();
  const std::string link =
      settings.public_url.empty() ? "" : dashboard_address(settings.public_url, "alerts", alert);
  const std::string text =
      to_text({{"event", event}, {"alert", document(stored)}, {"url", text_or_null(link)}});
  for (const Webhook& webhook : settings.webhooks) {
    if (webhook.projects.empty() || std::ranges::count(webhook.projects, stored.project) > 0) {
      post_letter(db, webhook.name, text);
    }
  }
}

bool deliver_letters(Store& store, const ServerSettings& settings, const std::stop_token& stop) {
  const std::vector<Letter> letters = store.read(due_letters);
  for (const Letter& letter : letters) {
    const auto webhook = std::ranges::find(settings.webhooks, letter.webhook, &Webhook::name);
    const std::string failure = webhook != settings.webhooks.end()
                                    ? send_letter(letter, *webhook, stop)
                                    : "it is no longer configured";
    const bool is_over = failure.empty() || letter.age_s > give_up_after_s;
    const int pause_s = std::min(longest_pause_s, 2 << std::min(letter.attempts, 12));
    store.write([&](Connection& db) {
      is_over ? remove_letter(db, letter.id) : postpone_letter(db, letter.id, pause_s);
    });
    const char* failed = is_over ? "webhook.abandoned" : "webhook.failed";
    log_event(failure.empty() ? Severity::info : Severity::error,
              failure.empty() ? "webhook.delivered" : failed,
              {{"webhook", letter.webhook}, {"why", failure}});
  }
  return !letters.empty();
}

Json slack_message(const Json& event) {
  const Json& alert = event["alert"];
  const Json& culprit = alert["culprit"];
  const auto text = [](const Json& field) { return abridged(field.get<std::string>(), 1000); };
  std::string subject =
      fmt::format("alert {} on {} ({}): {} \"{}\" by {}", alert["id"].get<Id>(),
                  text(alert["project"]), text(alert["branch"]), short_hash(text(culprit["hash"])),
                  text(culprit["subject"]), text(culprit["author"]));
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

}  // namespace perfd
