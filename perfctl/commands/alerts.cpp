#include "perfctl/remote.hpp"
#include "perfd/client/dashboard.hpp"
#include "perfd/formats/profile_json.hpp"
#include "perfd/report/profile_text.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

Table::Cell state_of_alert(const Json& alert) {
  const std::string state = plain(alert.at("state"));
  if (alert.at("orphaned") == true) return {state + ", orphaned", Tone::faint};
  return {state, state == "open" ? Tone::bad : Tone::plain};
}

std::string event_text(const Json& event) {
  const std::string by = plain(event.at("by")), note = plain(event.at("note"));
  return fmt::format("{:<16}  {} by {}{}", plain_time(event.at("at")), plain(event.at("state")),
                     by.empty() ? "perfd" : by, note.empty() ? "" : ": " + note);
}

std::string alert_text(const Json& alert) {
  const Painter paint = painter();
  const Json& culprit = alert.at("culprit");
  const Table::Cell state = state_of_alert(alert);
  std::string text = fmt::format("Alert {} on {} ({}) is {}\n\n{}\n\n", plain(alert.at("id")),
                                 paint(project_and_class(alert)), paint(plain(alert.at("branch"))),
                                 paint(state.text, state.tone), paint(plain(alert.at("summary"))));
  const auto add = [&](const char* label, const std::string& value) {
    if (!value.empty())
      text +=
          fmt::format("  {} {}\n", paint(fmt::format("{:<10}", label), Tone::faint), paint(value));
  };
  add("Culprit", fmt::format("{} {} ({})", short_hash(plain(culprit.at("hash"))),
                             plain(culprit.at("subject")), plain(culprit.at("author"))));
  for (const Json& suspect : alert.at("suspects")) {
    if (suspect != culprit.at("hash"))
      add("Or", short_hash(plain(suspect)) + ", which could not be judged");
  }
  if (alert.at("landed_in") != culprit.at("hash"))
    add("Merged in", short_hash(plain(alert.at("landed_in"))));
  if (!alert.at("changes").empty()) {
    add("Broken", counted(alert["changes"].size(), "budget check"));
    Profile named;
    for (const Json& change : alert["changes"]) {
      if (named.functions.empty()) named.functions = change.value("functions", named.functions);
    }
    const char* label = "Functions";
    for (const std::string& line : function_lines(named)) add(std::exchange(label, ""), line);
    const Json head = alert.value("crept_to", Json());
    add("Evidence",
        diff_command(alert.at("good"), head.is_null() ? culprit.at("hash") : head, alert));
  }
  add("Dashboard", dashboard_address(require_server().url(), "alerts", alert.at("id")));
  add("Fixed by", short_hash(plain(alert.at("fixed_by"))));
  text += '\n';
  for (const Json& event : alert.value("history", Json::array()))
    text += fmt::format("  {}\n", paint(event_text(event)));
  return text;
}

std::vector<Table::Cell> alert_row(const Json& alert) {
  const Json& culprit = alert.at("culprit");
  return {state_of_alert(alert),
          {alert.value("kind", "regression")},
          {project_and_class(alert)},
          {short_hash(plain(culprit.at("hash")))},
          {abridged(plain(culprit.at("author")), 24)},
          {abridged(plain(culprit.at("subject")), 60)}};
}

Exit show_alert(const RemoteOptions& options) {
  const Json alert = require_server().get(fmt::format("alerts/{}", options.id));
  return print_reply(alert, options.format, [&] { return alert_text(alert); });
}

Exit triage_alert(const RemoteOptions& options, const std::string& state, const std::string& note) {
  Json body{{"state", state}};
  if (!note.empty()) body["note"] = note;
  const Json alert = require_server().post(fmt::format("alerts/{}/triage", options.id), body);
  return print_reply(alert, options.format, [&] { return alert_text(alert); });
}

}  // namespace

Subcommand define_alerts() {
  static RemoteOptions options;
  static std::string note;
  const auto triage = [](const char* name, const char* help, const char* state) {
    return Subcommand{name, help,
                      options.id_flags() + Flags{{"--note", &note, "Added to the alert's history"}},
                      [state] { return triage_alert(options, state, note); }};
  };
  return {"alerts",
          "List the alerts, or triage one",
          options.list_flags() +
              Flags{{"--state", &options.state, "open, acknowledged, accepted, false or resolved"}},
          [] {
            return print_list("alerts", options,
                              {"state", "kind", "project", "culprit", "author", "subject"},
                              alert_row);
          },
          {"perfctl alerts", "perfctl alerts accept 3 --note 'Shadows are worth it'"},
          {{"show", "Print its culprit and cause", options.id_flags(),
            [] { return show_alert(options); }},
           triage("acknowledge", "Somebody is on it", "acknowledged"),
           triage("accept", "The cost is worth it", "accepted"),
           triage("false", "It is no regression", "false"),
           triage("reopen", "Undo any of these", "open")}};
}

}  // namespace perfd::cli
