#include "perfd/service/notify/attempt.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "perfd/client/github.hpp"
#include "perfd/service/notify/announcements.hpp"
#include "perfd/service/notify/slack_message.hpp"

namespace perfd {
namespace {

Attempt::Result result_of(const Reply& reply, int earlier_attempts) {
  const long status = reply.status;
  if (status == 400 || status == 413 || status == 422) return Attempt::rejected;
  if (status == 408 || status == 429 || reply.retry_after) return Attempt::unavailable;
  // After half an hour of these, it may be this very notification that breaks the receiver.
  if (status == 500 && earlier_attempts >= 10) return Attempt::refused;
  return status / 100 == 4 ? Attempt::refused : Attempt::unavailable;
}

/// Slack's body is a word such as `channel_is_archived`. A longer one may repeat the address.
std::string describe_refusal(const Reply& reply) {
  const std::string& body = reply.body;
  const bool is_word = !body.empty() && body.size() <= 64 &&
                       body.find_first_not_of("abcdefghijklmnopqrstuvwxyz_") == std::string::npos;
  return fmt::format("it answered {}{}", reply.status, is_word ? ' ' + body : "");
}

Attempt send_notification(const Notification& notification, const Webhook& webhook,
                          const std::stop_token& stop) {
  Json event = parse_json(notification.event);
  if (webhook.format == WebhookFormat::github) {
    tell_github(event, webhook, stop);
    return {Attempt::delivered};
  }
  event["id"] = notification.id;
  const std::string body =
      to_text(webhook.format == WebhookFormat::slack ? slack_message(event) : event);
  const Reply reply = perform({.url = webhook.url, .body = body, .stop = stop});
  if (reply.status / 100 == 2) return {Attempt::delivered};
  return {result_of(reply, notification.attempts), describe_refusal(reply),
          reply.retry_after.value_or(std::chrono::seconds{})};
}

}  // namespace

Attempt try_to_send(const Notification& notification, const Webhook& webhook,
                    const std::stop_token& stop) {
  if (webhook.url.empty()) return {Attempt::unavailable, "it is no longer configured"};
  try {
    return send_notification(notification, webhook, stop);
  } catch (const RateLimited& limit) {
    return {Attempt::unavailable, limit.what(), limit.wait};
  } catch (const Rejected& refusal) {
    return {Attempt::rejected, refusal.what()};
  } catch (const Error& error) {
    return {Attempt::unavailable,
            boost::replace_all_copy(std::string{error.what()}, webhook.url, "its address")};
  } catch (const Json::exception& surprise) {
    return {Attempt::refused, surprise.what()};
  }
}

}  // namespace perfd
