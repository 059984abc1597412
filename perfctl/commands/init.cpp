#include "perfctl/console.hpp"
#include "perfctl/first_config.hpp"
#include "perfctl/first_suite.hpp"
#include "perfctl/godot_project.hpp"
#include "perfctl/project.hpp"
#include "perfctl/subcommand.hpp"
#include "perfd/driver/wrapping.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/report/render.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

struct InitOptions {
  /// Its name, commands and transport.
  Config config;
  std::string size = "640x360";
  std::vector<std::string> scenes;
  bool wrap = false, no_wrap = false;
  std::string godot = "godot";
  bool addon = false;
  bool force = false;
};

bool wants_addon(const GodotProject& project, const InitOptions& options) {
  if (options.wrap || !options.config.run.empty()) return false;
  if (options.addon || project.has_addon()) return true;
  const std::string folder = project.addon_folder();
  if (const auto answer = confirm(fmt::format(
          "This is a Godot project. Copy perfd's add-on into {}? It measures any scene, and names\n"
          "the GDScript function that got slower. Otherwise, the game is wrapped.",
          folder)))
    return *answer;
  throw Error{
      "this is a Godot project, so choose how to measure it:\n"
      "  perfctl init --addon   copies an add-on into {}; it plays any scene, and names functions\n"
      "  perfctl init --wrap    adds nothing, and steps the game from outside",
      folder};
}

void install_addon(const GodotProject& project) {
  project.install_addon();
  print_note("Copied the add-on into " + project.addon_folder().string() + '.');
}

/// Fills in the commands that the user has not given.
void adopt_godot(const GodotProject& project, InitOptions& options) {
  Config& config = options.config;
  const bool has_addon = wants_addon(project, options);
  if (config.build.empty() && (has_addon || project.can_import()))
    config.build = project.import_command();
  if (has_addon) {
    if (options.addon || !project.has_addon()) install_addon(project);
    project.configure_addon(config);
  } else if (config.run.empty()) {
    config.run = project.command();
    options.wrap = true;
  }
}

/// For a game that neither drew nor greeted under the wrapper. It may still have an adapter: one
/// that needs the user's home folder, say, or a machine that has no display to wrap it on.
void require_greeting(const Build& build, const FirstLook& look, const Testbed& testbed) {
  const std::string cause = first_line(look.trouble);
  const std::string silence = fmt::format(
      "{}\nIt does not greet either. If it has an adapter that is slow to start, add --no-wrap.",
      look.trouble);
  if (look.stood_idle) throw Error{"{}", silence};

  // Without an adapter, such a game would play on in silence for the whole of timeout_s.
  try {
    const Game game{
        build, {}, testbed, {.patience = look.is_out_of_reach ? Seconds{5} : Seconds::max()}};
  } catch (const TimedOut&) {
    throw Error{"{}", silence};
  } catch (const Error& error) {
    // One log is enough.
    throw Error{"{}\nNor does it greet without the wrapper: {}", cause, error.what()};
  }
}

bool needs_wrapper(Build build, const InitOptions& options, const Testbed& testbed) {
  if (options.wrap || options.no_wrap || build.config.transport == TransportKind::tcp)
    return options.wrap;
  testbed.monitor.report({"looking for an adapter"});
  // An adapter may be idle for a while before it greets, as when it waits for a device.
  build.config.frame_timeout = Seconds{12};
  const FirstLook look = take_first_look(build, {}, testbed);
  if (!look.greets && !look.draws) require_greeting(build, look, testbed);
  return look.needs_wrapper();
}

/// Fits a suite to the game, and compares the game with itself over that. Names it, if need be.
std::pair<FirstSuite, RunPair> try_out(Build& build, Size size,
                                       const std::vector<std::string>& scenes,
                                       const Testbed& testbed) {
  Config& config = build.config;
  const bool is_named = !config.name.empty();
  if (!is_named) config.name = build.directory.filename();
  try {
    const FirstSuite first = fit_suite(build, size, scenes, testbed);
    if (!is_named && !first.game_name.empty()) config.name = first.game_name;
    return {first, measure_rounds(build, build, {config, first.suite, {first.rounds}}, testbed)};
  } catch (const Error& error) {
    if (!config.wrap) throw;
    // The wrapper's advice, such as to record a way past a menu, needs a file to start from.
    throw Error{"{}\nNo perf.toml was written. To go on by hand, start one with these lines:\n\n{}",
                error.what(), commands_text(config)};
  }
}

std::string other_scenes_text(const FirstSuite& first) {
  if (first.other_scenes.empty()) return "";
  return fmt::format("It measures {}. To add others, such as {}, list them in its `scenes`.\n",
                     abridged(fmt::format("{}", fmt::join(first.suite.scenes, ", ")), 200),
                     first.other_scenes.front());
}

std::string next_steps(const Config& config, const RunPair& runs) {
  if (!config.wrap) {
    return "Check the game with `perfctl doctor`, and commit the file. `perfctl gate` is then the "
           "line for CI.\n";
  }
  const auto& [subject, record] = *runs.base.cases.begin();
  return fmt::format(
      "The game has no adapter, so it is wrapped. It drew at {}, and {}.\n"
      "So far only its first {} frames are measured, with nobody playing. To make a benchmark of "
      "real play, run `perfctl record level1`.\n",
      to_string(subject.size),
      record.is_deterministic() && runs.head.cases.at(subject).is_deterministic()
          ? "showed the same picture in every round"
          : "did not repeat: its picture differs from round to round. `perfctl doctor --only "
            "determinism` says where",
      runs.base.settings.warmup_frames + runs.base.settings.frames);
}

Exit init(InitOptions options) {
  const std::filesystem::path folder = config_folder();
  const std::filesystem::path file = folder / config_file_name;
  const std::string engine =
      options.config.run.empty() ? options.godot : godot_in(options.config.run);
  const auto godot = engine.empty() ? std::nullopt : GodotProject::find(folder, engine);
  if (exists(file) && !options.force) {
    if (!options.addon || !godot || !godot->has_addon())
      throw Error{"{} exists already; --force replaces it", file.string()};
    install_addon(*godot);
    return Exit::pass;
  }
  const Size size = Size::parse(options.size);
  if (options.wrap && options.config.transport == TransportKind::tcp)
    throw Error{"--transport is for a game with an adapter, and --wrap for one without"};

  if (godot) adopt_godot(*godot, options);
  if (options.config.run.empty()) {
    throw Error{
        "--run is required: the shell command that starts the game. For a Godot project, "
        "run this in the folder that has project.godot"};
  }

  const Testbed testbed = console_testbed();
  Build build = build_in_place(folder, options.config, "the game");
  run_build(build, testbed.monitor);
  if (godot) godot->ignore_imports();
  Config& config = build.config;
  config.wrap = needs_wrapper(build, options, testbed);
  if (config.wrap) config.scenes[only_scene] = {};
  const auto [first, runs] = try_out(build, size, options.scenes, testbed);

  const Config written = parse_config(first_config_text(config, first.suite, runs));
  write_file(file, written.text);
  print_result(doubts_text(find_doubts(runs.base, runs.head, written.budgets, {}),
                           warnings_of(runs.base), painter()) +
               fmt::format("Wrote {}, with {} and {}.\n{}", painter()(file.string()),
                           counted(runs.base.cases.size(), "case"),
                           counted(written.budgets.size(), "budget"),
                           other_scenes_text(first) + next_steps(written, runs)));
  if (godot && config.wrap)
    print_result("Godot's add-on would also name functions: `perfctl init --force --addon`.\n");
  return Exit::pass;
}

}  // namespace

Subcommand define_init() {
  static InitOptions options;
  const Choice transports{{"stdio", "tcp"}, [](std::size_t index) {
                            options.config.transport = static_cast<TransportKind>(index);
                          }};
  return {"init",
          "Measure a game, and write a perf.toml that fits it",
          {{"--run", &options.config.run,
            "The shell command that starts the game; a Godot project needs none"},
           {"--build", &options.config.build, "The one that builds it, if any does"},
           {"--name", &options.config.name, "By default, what the game calls itself"},
           {"--size", &options.size, "The window", "WxH"},
           {"--scene", &options.scenes, "By default, all that the game suggests", "NAME,..."},
           {"--transport", transports, "How to reach the game"},
           {"--wrap", &options.wrap, "The game has no adapter; by default, init finds out"},
           {.name = "--no-wrap",
            .target = &options.no_wrap,
            .help = "It has one, however slow it is to greet",
            .excludes = "--wrap"},
           {.name = "--addon",
            .target = &options.addon,
            .help = "Copy the add-on into a Godot project, without asking",
            .excludes = "--run"},
           {"--godot", &options.godot, "The command that starts Godot", "COMMAND"},
           {"--force", &options.force, "Replace a perf.toml that is there"}},
          [] { return init(options); },
          {"perfctl init --build 'cmake -B build && cmake --build build' --run build/my_game",
           "perfctl init --run 'love .'", "perfctl init --addon --scene levels/boss.tscn"}};
}

}  // namespace perfd::cli
