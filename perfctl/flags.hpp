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

}  // namespace perfd::cli
