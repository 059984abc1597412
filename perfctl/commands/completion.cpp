// Shell completion, read off the commands' own definitions.
#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "perfctl/console.hpp"
#include "perfctl/subcommand.hpp"

namespace perfd::cli {
namespace {

// Each asks `perfctl complete WORD...` for what may follow, and falls back on file names.
constexpr const char* bash_script = R"sh(_perfctl() {
  mapfile -t COMPREPLY < <(perfctl complete -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)
}
complete -o default -F _perfctl perfctl
)sh";
constexpr const char* zsh_script = R"sh(#compdef perfctl
_perfctl() {
  local -a found=(${(f)"$(perfctl complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  compadd -a found || _files
}
if [[ $funcstack[1] == _perfctl ]]; then _perfctl; else compdef _perfctl perfctl; fi
)sh";
constexpr const char* fish_script = R"sh(function __perfctl
  set -l word (commandline -ct)
  perfctl complete -- (commandline -opc)[2..] "$word"
end
complete -c perfctl -a '(__perfctl)'
)sh";

/// What may stand after these words.
std::vector<std::string> candidates_after(std::span<const std::string> words, bool wants_option) {
  const Subcommand perfctl = define_perfctl();
  const Subcommand* command = &perfctl;
  const Flag* awaiting = nullptr;
  for (const std::string& word : words) {
    const auto inner = std::ranges::find(command->subcommands, word, &Subcommand::name);
    if (std::exchange(awaiting, nullptr) == nullptr && inner != command->subcommands.end())
      command = &*inner;
    for (const Flag& flag : command->flags) {
      const bool is_named =
          word.starts_with('-') && (flag.name.ends_with(word) || flag.name.starts_with(word + ','));
      if (is_named && !std::holds_alternative<bool*>(flag.target)) awaiting = &flag;
    }
  }
  const auto choices_of = [](const Flag& flag) {
    const auto* choice = std::get_if<Choice>(&flag.target);
    return choice != nullptr ? choice->words : std::vector<std::string>{};
  };
  if (awaiting != nullptr) return choices_of(*awaiting);

  std::vector<std::string> candidates;
  if (wants_option) candidates.emplace_back("--help");
  if (wants_option && command == &perfctl) candidates.emplace_back("--version");
  for (const Flag& flag : command->flags) {
    if (!flag.name.starts_with('-')) {
      std::ranges::move(choices_of(flag), std::back_inserter(candidates));
    } else if (wants_option) {
      candidates.push_back(flag.name.substr(flag.name.find("--")));
    }
  }
  for (const Subcommand& inner : command->subcommands) {
    if (!inner.help.empty()) candidates.push_back(inner.name);
  }
  return candidates;
}

}  // namespace

Subcommand define_completion() {
  static std::size_t shell = 0;
  const Choice shells{{"bash", "fish", "zsh"}, [](std::size_t index) { shell = index; }};
  return {"completion",
          "Print a script that completes perfctl in a shell",
          {required({"SHELL", shells})},
          [] {
            print_result(std::array{bash_script, fish_script, zsh_script}.at(shell));
            return Exit::pass;
          },
          {"source <(perfctl completion bash)", "perfctl completion fish | source"}};
}

Subcommand define_complete() {
  static std::vector<std::string> words;
  return {"complete", "", {required({"WORD", &words})}, [] {
            const std::string& typed = words.back();
            for (const std::string& word :
                 candidates_after({words.begin(), words.end() - 1}, typed.starts_with('-'))) {
              if (word.starts_with(typed)) print_result(word + '\n');
            }
            return Exit::pass;
          }};
}

}  // namespace perfd::cli
