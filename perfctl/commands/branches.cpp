#include "perfctl/remote.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct BranchOptions : RemoteOptions {
  std::string branch;
};

Table::Cell state_of_branch(const Json& branch) {
  const Json& state = branch.at("state");
  if (state == "within" && !branch.value("has_budgets", true)) return {"no budgets", Tone::strong};
  if (state == "within") return {"in budget", Tone::good};
  if (state == "over") return {"over budget", Tone::bad};
  return {state == "empty" ? "no results" : "in doubt", Tone::strong};
}

std::string unknown_text(const Json& unknown) {
  std::string where = short_hash(plain(unknown.at("head")));
  if (!unknown.at("base").is_null()) where = short_hash(plain(unknown["base"])) + ".." + where;
  if (!unknown.at("job").is_null()) where += ", job " + plain(unknown["job"]);
  if (!unknown.at("retry_at").is_null())
    where += fmt::format(", next try at {} UTC", plain_time(unknown["retry_at"]));
  return fmt::format("{} ({})", plain(unknown.at("what")), where);
}

std::string branch_text(const ApiClient& server, const Json& project, const Json& branch) {
  const Painter paint = painter();
  const Table::Cell state = state_of_branch(branch);
  std::string text = fmt::format(
      "{} of {}, at {}: {}\n", paint(plain(branch.at("name")), Tone::strong),
      paint(project_and_class({{"project", project.at("name")}, {"class", branch.at("class")}})),
      short_hash(plain(branch.at("tip"))), paint(state.text, state.tone));
  const auto add = [&](const std::string& line) { text += "  " + paint(line) + '\n'; };
  for (const Json& id : branch.at("alerts")) {
    const Json alert = server.get("alerts/" + plain(id));
    add(fmt::format("Alert {}: {} {}", plain(id), short_hash(plain(alert.at("culprit").at("hash"))),
                    abridged(plain(alert["culprit"].at("subject")), 60)));
  }
  for (const Json& budget : branch.at("budgets")) {
    if (budget.at("state") == "over")
      add(fmt::format("Over its budget of {}: {}", plain(budget.at("budget")),
                      plain(budget.at("metric"))));
  }
  for (const Json& unknown : branch.value("unknown", Json::array())) add(unknown_text(unknown));
  return text;
}

Exit list_branches(const BranchOptions& options) {
  const ApiClient server = require_server();
  const Json overview = server.get("overview");
  return print_reply(overview, options.format, [&] {
    std::string text;
    for (const Json& project : overview.at("projects")) {
      for (const Json& branch : project.at("branches"))
        text += branch_text(server, project, branch);
    }
    return text.empty() ? "The server has seen no branch yet.\n" : text;
  });
}

Exit accept_branch(const BranchOptions& options) {
  Json body{{"branch", options.branch}};
  if (!options.project.empty()) body["project"] = options.project;
  if (!options.machine_class.empty()) body["class"] = options.machine_class;
  const Json reply = require_server().post("baseline", body);
  return print_reply(reply, options.format, [&] {
    return fmt::format("{} now counts from {}. Its open alerts stay open.\n",
                       painter()(plain(reply.at("branch"))),
                       short_hash(plain(reply.at("baseline"))));
  });
}

}  // namespace

Subcommand define_branches() {
  static BranchOptions options;
  return {"branches",
          "Say where each branch stands, and what is unknown",
          {format_flag(options.format)},
          [] { return list_branches(options); },
          {"perfctl branches", "perfctl branches accept main"},
          {{"accept",
            "Stop questioning what came before its newest result",
            {format_flag(options.format), required({"BRANCH", &options.branch}),
             options.project_flag(), options.class_flag()},
            [] { return accept_branch(options); }}}};
}

}  // namespace perfd::cli
