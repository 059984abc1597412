// Shell completion, read off the command line's own definition. Only main.cpp includes this.
#pragma once

#include <map>
#include <span>
#include <string>

#include <CLI/CLI.hpp>

#include "perfd/support/text.hpp"

namespace perfd::cli {

/// Each asks `perfctl complete WORD...` for what may follow, and falls back on file names.
inline const std::map<std::string, std::string> completion_scripts{{"bash", R"sh(_perfctl() {
  mapfile -t COMPREPLY < <(perfctl complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _perfctl perfctl
)sh"},
                                                                   {"zsh", R"sh(#compdef perfctl
_perfctl() {
  local -a found=(${(f)"$(perfctl complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _perfctl ]]; then _perfctl; else compdef _perfctl perfctl; fi
)sh"},
                                                                   {"fish",
                                                                    R"sh(function __perfctl
  set -l word (commandline -ct)
  perfctl complete -- (commandline -opc)[2..] "$word"
end
complete -c perfctl -a '(__perfctl)'
)sh"}};

/// The last word is the one being typed. A line for each candidate.
inline std::string completions(const CLI::App& app, std::span<const std::string> words) {
  const auto is_listed = [](const auto* part) { return !part->get_group().empty(); };
  const CLI::App* command = &app;
  const CLI::Option* awaiting = nullptr;
  for (const std::string& word : words.first(words.size() - 1)) {
    for (const CLI::App* inner : command->get_subcommands(is_listed)) {
      if (awaiting == nullptr && inner->check_name(word)) command = inner;
    }
    awaiting = word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
    if (awaiting != nullptr && awaiting->get_items_expected_max() == 0) awaiting = nullptr;
  }

  std::vector<std::string> candidates;
  const auto add_choices = [&](const CLI::Option& option) {
    // CLI11 shows them only in the type's name, as `TEXT:{text,json}`.
    const std::string type = option.get_type_name();
    if (const std::size_t open = type.find('{'); open != std::string::npos) {
      std::ranges::move(split_records(type.substr(open + 1, type.find('}') - open - 1), ','),
                        std::back_inserter(candidates));
    }
  };
  if (awaiting != nullptr) {
    add_choices(*awaiting);
  } else {
    for (const CLI::Option* option : command->get_options(is_listed)) {
      if (option->get_positional()) add_choices(*option);
      if (!words.back().starts_with('-')) continue;
      for (const std::string& name : option->get_lnames()) candidates.push_back("--" + name);
    }
    for (const CLI::App* inner : command->get_subcommands(is_listed))
      candidates.push_back(inner->get_name());
  }

  std::string lines;
  for (const std::string& candidate : candidates) {
    if (candidate.starts_with(words.back())) lines += candidate + '\n';
  }
  return lines;
}

}  // namespace perfd::cli
