#include "perfd/service/notify/announcements.hpp"

#include <nlohmann/json.hpp>

#include "perfd/client/github.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Announcement, context, commit, blocks, all_is_well, summary,
                                   markdown, link)

namespace {

/// Each class has a status and a comment of its own.
std::string context_of(const std::string& project, const std::string& machine_class) {
  return fmt::format("perfd/{}{}{}", project, machine_class.empty() ? "" : "/", machine_class);
}

std::string on_class(const std::string& machine_class) {
  return machine_class.empty() ? "" : " on " + as_plain_text(machine_class);
}

const char* deed_of(AlertKind kind) {
  if (kind == AlertKind::creep) return "is part of a creep past a budget";
  return kind == AlertKind::broken ? "broke the game" : "broke a budget";
}

}  // namespace

Json announce_alert(const Alert& alert, const std::string& link) {
  const bool is_fixed = alert.state == AlertState::resolved;
  const std::string state =
      is_fixed ? "fixed by " + short_hash(alert.fixed_by) : fmt::format("alert {}", alert.id);
  return Announcement{
      .context = context_of(alert.project, alert.machine_class),
      .commit = alert.culprit.hash,
      .blocks = !is_fixed,
      .all_is_well = is_fixed,
      .summary = fmt::format("{}: {}", state, alert.summary),
      .markdown = fmt::format("### perfd: {}\n\n{} {}{}. {}\n", state,
                              short_hash(alert.culprit.hash), deed_of(alert.kind),
                              on_class(alert.machine_class), as_plain_text(alert.summary)),
      .link = link};
}

Json announce_comparison(const StoredComparison& comparison, const std::string& markdown,
                         const std::string& link) {
  const std::string& machine_class = comparison.machine_class;
  return Announcement{
      .context = context_of(comparison.project, machine_class),
      .commit = comparison.head,
      .blocks = comparison.verdict == Verdict::fail,
      .all_is_well = comparison.verdict == Verdict::pass,
      .summary = fmt::format("{}: {}", spelling(comparison.verdict), comparison.summary),
      .markdown = machine_class.empty()
                      ? markdown
                      : fmt::format("Measured{}.\n\n{}", on_class(machine_class), markdown),
      .link = link};
}

void tell_github(const Json& stored, const Webhook& github, const std::stop_token& stop) {
  const Announcement announcement = stored;
  const GitHub client{github.url, github.token, stop};
  client.set_status(announcement);
  for (const std::int64_t pull_request : client.pull_requests_of(announcement.commit))
    client.comment(pull_request, announcement);
}

}  // namespace perfd
