#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/interruption.hpp"
#include "perfctl/project.hpp"
#include "perfctl/recording_file.hpp"
#include "perfctl/subcommand.hpp"
#include "perfd/driver/played_stretch.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/environment.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/scene_entry.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

/// As many as skip_frames may be.
constexpr int longest_recording = 1'000'000;

struct RecordOptions {
  std::string scene, suite = "default";
  /// Empty means the suite's first.
  std::string size;
  std::vector<int> entities;
  int frames = longest_recording;
};

void require_recordable(const Config& config, const std::string& scene) {
  if (!config.wrap) {
    throw Error{
        "only a wrapped game can be recorded, and perf.toml does not say wrap = true; a game with "
        "an adapter plays its scenes itself"};
  }
  const auto is_control = [](unsigned char byte) { return std::iscntrl(byte) != 0; };
  const bool is_utf8 = parse_json(to_text(scene)) == scene;
  if (scene.empty() || scene.size() > max_scene_name_bytes || !is_utf8 ||
      std::ranges::any_of(scene, is_control)) {
    throw Error{"a scene's name is one line of UTF-8 text, of 1 to {} bytes", max_scene_name_bytes};
  }
  if (environment_variable("DISPLAY").empty()) {
    throw Error{
        "there is no DISPLAY to show the game on; record on a desktop and commit the input, which "
        "then replays without one"};
  }
}

Case case_to_record(const RecordOptions& options, const Suite& suite, const WrappedScene& scene) {
  const Size size = options.size.empty() ? suite.sizes.front() : Size::parse(options.size);
  if (!scene.ladder && !options.entities.empty())
    throw Error{"--entities is for a scene that has ladder = true in perf.toml"};
  if (options.entities.size() > 1) throw Error{"--entities takes one number here"};
  if (!scene.ladder) return {options.scene, size};
  return {options.scene, size,
          (options.entities.empty() ? suite.entities : options.entities).at(0)};
}

/// Throws, and says what became of the input, unless it is fit to be the scene's.
void require_worth_keeping(const Recording& recording, RecordingFile& file,
                           const std::string& input) {
  const bool has_failed = !recording.failure.empty();
  const bool is_earlier_safer =
      file.has_earlier_recording() && (has_failed || !recording.first_press());
  // The pointer counts as moved once if the window merely opens under it.
  const bool is_empty = !recording.first_press() && recording.input.size() < 2;
  const std::string why = has_failed ? recording.failure + '\n' : "no key or button was pressed. ";
  if (is_empty && (is_earlier_safer || recording.ending != Recording::Ending::frame_limit)) {
    file.discard_draft();
    throw Error{"{}Nothing was recorded{}", why,
                is_earlier_safer ? fmt::format(", and {} is as it was.", input)
                : has_failed     ? "."
                                 : "; for a scene that plays itself, give --frames."};
  }
  if (is_earlier_safer) {
    throw Error{"{}{} is as it was. What you played is in {}; rename that to use it.", why, input,
                file.draft_path().string()};
  }
}

std::string in_seconds(int frames) {
  return fmt::format("{:.1f} s", static_cast<double>(frames) / ticks_per_second);
}

/// Returns what to tell the user.
std::string enter_scene(const std::filesystem::path& folder, const Config& config,
                        const SceneEntry& entry) {
  try {
    const Config edited = with_scene(config, entry);
    if (edited.text == config.text) return "";
    write_file(folder / config_file_name, edited.text);
    const bool has_lost_main =
        config.scenes.contains(only_scene) && !edited.scenes.contains(only_scene);
    return fmt::format("{} the scene \"{}\" {} perf.toml.{}\n",
                       config.scenes.contains(entry.scene) ? "Updated" : "Added", entry.scene,
                       config.scenes.contains(entry.scene) ? "in" : "to",
                       has_lost_main
                           ? " It takes the place of \"main\", the game left alone; an empty "
                             "[scenes.main] brings that back."
                           : "");
  } catch (const Error& error) {
    return fmt::format("perf.toml is unchanged: {}. Put this in it by hand:\n\n{}\n", error.what(),
                       describe_scene_entry(config, entry));
  }
}

std::string describe_stretch(const Recording& recording, FrameRange measured, bool is_chosen) {
  const bool is_in_play = frames_in_play(recording).first <= measured.first;
  return fmt::format(
      "Each round will measure frames {} to {}, {} into the recording{}. To move them, {} "
      "skip_frames in perf.toml.\n",
      measured.first, measured.last, in_seconds(measured.first),
      !is_chosen   ? ", as you have set"
      : is_in_play ? ", where the play was heavy"
                   : "",
      is_chosen ? "change" : "change or remove");
}

std::vector<std::string> warnings_about(const Recording& recording, const Case& subject,
                                        const Suite& suite, FrameRange measured) {
  std::vector<std::string> warnings;
  if (!recording.failure.empty())
    warnings.emplace_back("the game failed; what you played until then is kept");
  const FrameRange play = frames_in_play(recording);
  const int needed = measured_frames(0, suite.settings).last;
  if (play.size() < needed) {
    warnings.push_back(fmt::format(
        "the recording is too short: it has {} frames of play, and a round takes {} ({}); play for "
        "longer, or lower the suite's `frames`",
        play.size(), needed, in_seconds(needed)));
  } else if (measured.first < play.first || measured.last > play.last) {
    warnings.push_back(fmt::format(
        "the play went from frame {} to {}, so skip_frames has rounds measure something else",
        play.first, play.last));
  }
  const auto is_other = [&](Size size) { return size != subject.size; };
  const auto other = std::ranges::find_if(suite.sizes, is_other);
  if (other != suite.sizes.end() &&
      std::ranges::count(recording.input, InputKind::button_down, &InputEvent::kind) > 0) {
    warnings.push_back(
        fmt::format("the clicks were recorded at {}, and may miss at the suite's size of {}",
                    to_string(subject.size), to_string(*other)));
  }
  return warnings;
}

std::string describe_replay(const ReplayCheck& check, const Recording& recording,
                            FrameRange measured) {
  if (!check.first_unequal && check.failure.empty()) {
    return fmt::format("The replay matched what you saw ({} compared).\n",
                       counted(recording.hashes.size(), "picture"));
  }
  const std::string how =
      check.first_unequal
          ? fmt::format("Its picture parted from yours between frames {} and {}", check.last_equal,
                        *check.first_unequal)
          : fmt::format("The game ended some time after frame {}", check.last_equal);
  return fmt::format("The replay did not match what you saw. {}, {}\n", how,
                     check.last_equal >= measured.last
                         ? "which is after the measured frames, and so does no harm."
                         : "so rounds may measure other play than yours. `perfctl doctor --only "
                           "determinism` looks for the cause.");
}

/// Text of ours, with the user's names in it.
void tell(const std::string& text) {
  print_result(printable(text));
}

void replay(const Build& build, const Case& subject, const Settings& settings,
            const Recording& recording, FrameRange measured, const Testbed& testbed) {
  const ReplayCheck check =
      check_replay(build, subject, settings, recording, measured.last, testbed);
  if (!check.picture)
    throw Error{"the replay did not reach frame {}, as rounds must: {}", measured.last,
                check.failure};
  tell(describe_replay(check, recording, measured));
  if (check.picture->empty()) return;
  const std::filesystem::path file = cache_folder(build.directory) / "recorded.png";
  write_file(file, *check.picture);
  tell(fmt::format("The last measured frame is in {}\n", file.string()));
}

Exit record(const RecordOptions& options) {
  const std::filesystem::path folder = config_folder();
  Build build = build_in_place(folder, load_config(folder), "the game");
  require_recordable(build.config, options.scene);
  const Suite suite = build.config.suite(options.suite);
  SceneEntry entry{options.scene, options.suite, input_path_for(build.config, options.scene)};
  WrappedScene& scene = build.config.scenes[options.scene];
  scene.input = entry.input;
  const Case subject = case_to_record(options, suite, scene);
  RecordingFile file{folder / entry.input};
  const bool chooses_skip = !sets_key(build.config, options.scene, "skip_frames") ||
                            file.was_chosen_earlier(scene.skip_frames);

  const Testbed testbed = console_testbed();
  run_build(build, testbed.monitor);
  Recording recording;
  std::string entered;
  {
    Game game{build, suite.settings, testbed, {.is_played_by_hand = true}};
    game.set_up(subject);
    const Interruption interruption;
    print_note(fmt::format(
        "Play for at least {}, once you are past the menus. To finish, quit the game, close its "
        "window, or press Ctrl-C here.",
        in_seconds(measured_frames(0, suite.settings).last)));
    const auto keep = [&](std::span<const InputEvent> events) { file.add_to_draft(events); };
    recording = record_play(game, {options.frames, Interruption::has_come, keep}, testbed.monitor);

    require_worth_keeping(recording, file, entry.input);
    entry.skip_frames =
        chooses_skip ? choose_skip_frames(recording, suite.settings) : scene.skip_frames;
    file.save(recording, subject, chooses_skip ? std::optional{entry.skip_frames} : std::nullopt);
    // Read afresh, in case it was edited during the play.
    entered = enter_scene(folder, load_config(folder), entry);
  }

  if (!recording.failure.empty()) print_note(recording.failure);
  const FrameRange measured = measured_frames(entry.skip_frames, suite.settings);
  tell(fmt::format("Wrote {}: {} in {} ({}).\n", entry.input,
                   counted(recording.input.size(), "event"),
                   counted(recording.frame_ms.size(), "frame"), in_seconds(recording.frames())) +
       entered + describe_stretch(recording, measured, chooses_skip));
  print_result(warnings_text(warnings_about(recording, subject, suite, measured), painter()));
  replay(build, subject, suite.settings, recording, measured, testbed);
  tell(fmt::format(
      "Commit perf.toml and {}. `perfctl run` measures the scene, and `perfctl bisect GOOD BAD` "
      "finds what slowed it.\n",
      entry.input));
  return Exit::pass;
}

}  // namespace

Subcommand define_record() {
  static RecordOptions options;
  return {"record",
          "Play a wrapped game, and make that a benchmark",
          {required({"SCENE", &options.scene, "A new scene, or one to record again"}),
           {"--frames", &options.frames, "Stop after this many", "N", {{1, longest_recording}}},
           {"--suite", &options.suite, "The suite that is to measure it"},
           {"--size", &options.size, "The window, in place of the suite's first size", "WxH"},
           {"--entities",
            &options.entities,
            "For a ladder scene, in place of the suite's first rung",
            "N",
            {{0, 1'000'000'000}}}},
          [] { return record(options); },
          {"perfctl record level1", "perfctl record boss --frames 1800"}};
}

}  // namespace perfd::cli
