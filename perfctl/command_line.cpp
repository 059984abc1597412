#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include "perfctl/console.hpp"
#include "perfctl/subcommand.hpp"

namespace perfd::cli {
namespace {

CLI::Option* add_flag(CLI::App& app, const Flag& flag, bool* value) {
  return app.add_flag(flag.name, *value, flag.help);
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, Seconds* value) {
  const auto set = [value](double seconds) { *value = Seconds{seconds}; };
  return app.add_option_function<double>(flag.name, set, flag.help)
      ->default_str(fmt::format("{:g}", value->count()));
}

CLI::Option* add_flag(CLI::App& app, const Flag& flag, const Choice& choice) {
  const auto set = [&choice](const std::string& word) {
    choice.choose(std::ranges::find(choice.words, word) - choice.words.begin());
  };
  return app.add_option_function<std::string>(flag.name, set, flag.help)
      ->check(CLI::IsMember(choice.words));
}

template <typename Value>
CLI::Option* add_flag(CLI::App& app, const Flag& flag, Value* value) {
  CLI::Option* option = app.add_option(flag.name, *value, flag.help);
  // Or a list would swallow the arguments after it.
  if (option->nonpositional()) option->allow_extra_args(false);
  return *value == Value{} ? option : option->capture_default_str();
}

void describe_to(CLI::App& app, const Subcommand& command, const Subcommand*& chosen) {
  for (const Flag& flag : command.flags) {
    CLI::Option* option =
        std::visit([&](const auto& target) { return add_flag(app, flag, target); }, flag.target);
    if (const auto& range = flag.range) {
      const bool is_whole = option->get_type_name() != "FLOAT";
      option->check((is_whole ? CLI::Range(range->first, range->second)
                              : CLI::Range(double(range->first), double(range->second)))
                        .description(""));
    }
    option->required(flag.required);
    if (!flag.value.empty()) option->type_name(flag.value);
    if (flag.value.ends_with(",...")) option->delimiter(',');
    if (!flag.excludes.empty()) option->excludes(flag.excludes);
    if (!flag.needs.empty()) option->needs(flag.needs);
  }
  for (const Subcommand& inner : command.subcommands) {
    CLI::App& added = *app.add_subcommand(inner.name, inner.help);
    added.group(inner.help.empty() ? "" : inner.group);
    added.preparse_callback([&chosen, &inner](std::size_t) { chosen = &inner; });
    describe_to(added, inner, chosen);
  }
  if (!command.examples.empty())
    app.footer(fmt::format("Examples:\n  {}", fmt::join(command.examples, "\n  ")));
}

}  // namespace

Exit execute(const Subcommand& program, int argc, char** argv) {
  CLI::App app{program.help, program.name};
  app.set_version_flag("--version", "perfctl " PERFD_VERSION);
  app.require_subcommand(0, 1);
  const Subcommand* chosen = nullptr;
  describe_to(app, program, chosen);
  app.footer(
      "Exit status: 0 pass, 1 budget broken, 2 could not do the job, 3 inconclusive.\n"
      "PERFD_URL and PERFD_TOKEN name the server; PERFD_CACHE moves the cached builds.");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? Exit::pass : Exit::could_not_run;
  }
  if (chosen != nullptr) return chosen->action();
  print_note(app.help());
  return Exit::could_not_run;
}

}  // namespace perfd::cli
