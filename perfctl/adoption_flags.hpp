// The command lines that fit perfd to a game, a shell or a forge. Only main.cpp includes this.
#pragma once

#include "perfctl/completion.hpp"
#include "perfctl/console.hpp"
#include "perfctl/flags.hpp"

namespace perfd::cli {

class AdoptionCommands {
 public:
  AdoptionCommands(CLI::App& app, Action& chosen) : app_{app}, chosen_{chosen} {}

  void define() {
    define_init();
    define_doctor();
    define_import();
    define_publish();
    define_completion();
  }

 private:
  CLI::App& add(const char* name, const char* help, const Action& action) {
    return *add_action(app_, chosen_, name, help, action).group("Adopting perfd");
  }

  void define_init() {
    CLI::App& command = add("init", "Measure a game, and write a perf.toml that fits it",
                            [this] { return init(init_); });
    command.add_option("--run", init_.run, "The shell command that starts the game")->required();
    command.add_option("--build", init_.build, "The one that builds it, if any does");
    command.add_option("--name", init_.name, "By default, what the game calls itself");
    command.add_option("--size", init_.size, "The window")->type_name("WxH")->capture_default_str();
    add_choice(command, "--transport", init_.transport,
               {{"stdio", Transport::stdio}, {"tcp", Transport::tcp}}, "How to reach the game");
    command.add_flag("--force", init_.force, "Replace a perf.toml that is there");
  }

  void define_doctor() {
    CLI::App& command = add("doctor", "Check a game and this machine, and say what to fix",
                            [this] { return doctor(doctor_); });
    add_selection(command, doctor_.selection);
    add_text_or_json(command, doctor_.format);
  }

  void define_import() {
    CLI::App& command = add("import", "Turn other tools' captures into a run",
                            [this] { return import_captures(import_); });
    command
        .add_option("FILE", import_.files,
                    "Of PresentMon, CapFrameX, MangoHud, Google Benchmark or hyperfine")
        ->required();
    command.add_option("--process", import_.process, "Which of PresentMon's, by name or id");
    command.add_option("--scene", import_.scene,
                       "A name for the frames; by default, the program's");
    command.add_option("--size", import_.size, "The window that they were drawn in")
        ->type_name("WxH");
    command.add_option("--project", import_.project, "By default, the name in perf.toml");
    command.add_option("--rev", import_.revision, "The commit that was measured, for the history");
    add_output(command, import_.output);
  }

  void define_publish() {
    CLI::App& command = add("publish", "Put a verdict on GitHub, as a status and a comment",
                            [this] { return publish(publish_); });
    command.add_option("DIR", publish_.folder, "What `gate --save` wrote")->required();
    command.add_option("--repo", publish_.repository, "By default, GITHUB_REPOSITORY")
        ->type_name("OWNER/NAME");
    command.add_option("--pr", publish_.pull_request, "By default, the workflow's pull request")
        ->check(CLI::Range(1, INT32_MAX).description(""));
    command.add_option("--commit", publish_.commit, "By default, its head, or the report's")
        ->type_name("HASH");
    command.add_option("--context", publish_.context, "Tells one gate from another")
        ->capture_default_str();
    command.add_option("--link", publish_.link, "Where the details are")->type_name("URL");
    add_choice(command, "--inconclusive", publish_.doubt_blocks, {{"warn", false}, {"fail", true}},
               "Whether that fails the status; by default it does not");
  }

  void define_completion() {
    const auto printing = [](const std::function<std::string()>& text) {
      return [text] {
        print_result(text());
        return Exit::pass;
      };
    };
    add("completion", "Print a script that completes perfctl in a shell",
        printing([this] { return completion_scripts.at(shell_); }))
        .add_option("SHELL", shell_)
        ->required()
        ->check(CLI::IsMember(completion_scripts));
    add("complete", "", printing([this] { return completions(app_, words_); }))
        .group("")
        ->add_option("WORD", words_)
        ->required();
  }

  CLI::App& app_;
  Action& chosen_;
  InitOptions init_;
  DoctorOptions doctor_;
  ImportOptions import_;
  PublishOptions publish_;
  std::string shell_;
  std::vector<std::string> words_;
};

}  // namespace perfd::cli
