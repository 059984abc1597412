#include "perfd/service/notify/slack_message.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "perfd/model/id.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// These three are all that can make a link or a mention.
std::string slack_escaped(std::string text) {
  boost::replace_all(text, "&", "&amp;");
  boost::replace_all(text, "<", "&lt;");
  boost::replace_all(text, ">", "&gt;");
  return text;
}

}  // namespace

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

}  // namespace perfd
