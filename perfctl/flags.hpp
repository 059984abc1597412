// What all command lines share. Only main.cpp includes this, so that only it compiles CLI11.
#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include "perfctl/commands.hpp"

namespace perfd::cli {

using Action = std::function<Exit()>;

template <typename Value>
void add_choice(CLI::App& command, const std::string& flag, Value& value,
                const std::vector<std::pair<std::string, Value>>& choices,
                const std::string& help) {
  std::vector<std::string> names;
  names.reserve(choices.size());
  for (const auto& [name, choice] : choices) names.push_back(name);
  const auto choose = [&value, choices](const std::string& chosen) {
    for (const auto& [name, choice] : choices) {
      if (name == chosen) value = choice;
    }
  };
  command.add_option_function<std::string>(flag, choose, help)->check(CLI::IsMember(names));
}

inline void add_text_or_json(CLI::App& command, Format& format) {
  add_choice(command, "--format", format, {{"text", Format::text}, {"json", Format::json}},
             "How to print the result");
}

inline void add_selection(CLI::App& command, Selection& selection) {
  command.add_option("--suite", selection.suite, "A suite of perf.toml")->capture_default_str();
  const auto add_list = [&](const char* flag, auto& list, const char* type, const char* help) {
    return command.add_option(flag, list, help)->type_name(type)->allow_extra_args(false);
  };
  add_list("--scene", selection.scenes, "NAME", "In place of the suite's scenes; may repeat");
  add_list("--size", selection.sizes, "WxH,...", "In place of its sizes")->delimiter(',');
  add_list("--entities", selection.entities, "N,...", "In place of its rungs")
      ->delimiter(',')
      ->check(CLI::Range(0, 1'000'000'000).description(""));
}

inline void add_show(CLI::App& command, ShowOptions& options) {
  add_choice(command, "--format", options.format,
             {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
             "How to print the run");
  command.add_flag("--scopes", options.scopes, "Also print the time in each scope");
}

inline void add_output(CLI::App& command, OutputOptions& options) {
  command.add_option("-o,--output", options.file, "Where to save the run")->type_name("FILE");
  command.add_option("--label", options.label, "A name to keep with the run");
  command.add_flag("--upload", options.upload, "Send the run to the server");
  add_show(command, options.show);
}

/// Parsing it puts `action` in `chosen`.
inline CLI::App& add_action(CLI::App& app, Action& chosen, const char* name, const char* help,
                            const Action& action) {
  return *app.add_subcommand(name, help)->callback([&chosen, action] { chosen = action; });
}

}  // namespace perfd::cli
