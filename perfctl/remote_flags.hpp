// The command lines of the commands that ask a server. Only main.cpp includes this.
#pragma once

#include "perfctl/flags.hpp"
#include "perfctl/remote_commands.hpp"

namespace perfd::cli {

class RemoteCommands {
 public:
  RemoteCommands(CLI::App& app, Action& chosen) : app_{app}, chosen_{chosen} {}

  void define() {
    define_runs();
    define_jobs();
    define_alerts();
    define_ledger();
    define_tokens();
  }

 private:
  using Command = std::function<Exit(const RemoteOptions&)>;

  template <typename Argument>
  static Command with(Exit (*command)(const RemoteOptions&, Argument),
                      const std::decay_t<Argument>& argument) {
    return [=](const RemoteOptions& options) { return command(options, argument); };
  }

  CLI::App& add(CLI::App& parent, const char* name, const char* help, const Command& command) {
    CLI::App& added = *parent.add_subcommand(name, help);
    // A subcommand's callback comes before its parent's.
    added.callback([this, command] {
      if (!chosen_) chosen_ = [this, command] { return command(options_); };
    });
    if (&parent == &app_) added.group("With a server");
    add_text_or_json(added, options_.format);
    return added;
  }

  CLI::App& add_for_one(CLI::App& parent, const char* name, const char* help,
                        const Command& command) {
    CLI::App& added = add(parent, name, help, command);
    added.add_option("ID", options_.id)->required();
    return added;
  }

  void add_project(CLI::App& command) {
    command.add_option("--project", options_.project, "One of the server's projects");
  }

  void add_class(CLI::App& command) {
    command.add_option("--class", options_.machine_class,
                       "Of machine; by default, the project's first");
  }

  CLI::App& add_list(const char* name, const char* help, const Command& command) {
    CLI::App& added = add(app_, name, help, command);
    add_project(added);
    added.add_option("--limit", options_.limit, "How many of the newest")->capture_default_str();
    return added;
  }

  void define_runs() {
    CLI::App& runs = add_list("runs", "List the server's runs, or exclude one", list_runs);
    add_for_one(runs, "exclude", "Leave a bad run out of the history", with(exclude_run, true));
    add_for_one(runs, "include", "Put it back", with(exclude_run, false));
  }

  void define_jobs() {
    CLI::App& queue = add(app_, "queue", "Have a commit measured, or two compared", queue_job);
    queue.add_option("REV", options_.revision, "A revision that has been pushed")->required();
    queue.add_option("--base", options_.base, "Judge it against this one")->type_name("REV");
    queue.add_flag("--wait", options_.wait, "Follow the log, and print the run or the verdict");
    add_project(queue);
    add_class(queue);
    queue.add_option("--priority", options_.priority, "0 to 100; perfd's own jobs have up to 20")
        ->capture_default_str();
    queue.add_option("--time-limit", options_.time_limit_s, "By default, the project's")
        ->type_name("SECONDS");

    CLI::App& jobs = add_list("jobs", "List the server's jobs, or follow or steer one", list_jobs);
    jobs.add_option("--state", options_.state,
                    "queued, running, done, failed, cancelled or skipped");
    add_for_one(jobs, "wait", "Follow its log, and print the run or the verdict", wait_for_job);
    add_for_one(jobs, "log", "Print its log so far", print_job_log);
    add_for_one(jobs, "cancel", "Take it off the queue, or end it", with(steer_job, "cancel"));
    add_for_one(jobs, "retry", "Queue it again", with(steer_job, "retry"));
  }

  void define_alerts() {
    CLI::App& alerts = add_list("alerts", "List confirmed regressions, or triage one", list_alerts);
    alerts.add_option("--state", options_.state, "open, acknowledged, accepted, false or resolved");
    add_for_one(alerts, "show", "Print its culprit and cause", show_alert);
    const auto add_triage = [&](const char* name, const char* help, const char* state) {
      add_for_one(alerts, name, help, with(triage_alert, state))
          .add_option("--note", options_.note, "Kept with the alert");
    };
    add_triage("acknowledge", "Somebody is on it", "acknowledged");
    add_triage("accept", "The cost is worth it", "accepted");
    add_triage("false", "It is no regression", "false");
    add_triage("reopen", "Undo any of these", "open");
  }

  void define_ledger() {
    CLI::App& ledger =
        add(app_, "ledger", "Show what has spent the frame since a tag", print_ledger);
    ledger.add_option("TAG", options_.revision, "Or any commit of the branch")->required();
    ledger.add_flag("--measure", options_.wait, "First have the tag and the tip compared directly");
    add_project(ledger);
    add_class(ledger);
    ledger.add_option("--branch", options_.branch, "By default, the project's first");
    ledger.add_option("--scene", options_.scene, "Only this scene");
    ledger.add_option("--size", options_.size, "Only this size")->type_name("WxH");
    ledger.add_option("--entities", options_.entities, "Only this rung")->type_name("N");
  }

  void define_tokens() {
    CLI::App& tokens =
        add(app_, "tokens", "List, create or revoke tokens, as an admin", list_tokens);
    CLI::App& create = add(tokens, "create", "Print a new token", create_token);
    create.add_option("NAME", options_.name, "Who or what it is for")->required();
    create.add_option("--role", options_.role, "read, write or admin")->required();
    add_for_one(tokens, "revoke", "Make it useless at once", revoke_token);
  }

  CLI::App& app_;
  Action& chosen_;
  RemoteOptions options_;
};

}  // namespace perfd::cli
