#include <algorithm>

#include "perfctl/importers/capture.hpp"
#include "perfctl/project.hpp"
#include "perfctl/run_output.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/support/clock.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

namespace fs = std::filesystem;
using importers::Capture;

struct ImportOptions {
  std::vector<std::string> files;
  /// Each may be empty.
  std::string process, scene, size, project, revision;
  OutputOptions output;
};

// What a run file may hold.
constexpr std::size_t max_imported_rounds = 1000;
constexpr std::size_t max_imported_cases = 10'000;
constexpr std::size_t max_name_bytes = 200;
constexpr std::size_t most_caveats = 20;

/// Long commands often differ only at their ends, so what is cut off leaves its hash.
std::string fitting_name(const std::string& name) {
  if (name.size() <= max_name_bytes) return name;
  return fmt::format("{} {:016x}", abridged(name, max_name_bytes - 30),
                     std::hash<std::string>{}(name));
}

class RunBuilder {
 public:
  explicit RunBuilder(const ImportOptions& options)
      : options_{options}, size_{options.size.empty() ? no_size : Size::parse(options.size)} {}

  void add(const std::string& file) {
    Capture capture = importers::read_capture(file, options_.process);
    if (!run_.imported) begin(capture);
    const Import& first = *run_.imported;
    if (capture.origin.of_frames != first.of_frames) {
      throw Error{"{} is from {}, and cannot share a run with a file from {}", file,
                  capture.origin.tool, first.tool};
    }
    if (capture.origin.column != first.column) {
      caveat(file, fmt::format("its times are {}, and the first file's {}", capture.origin.column,
                               first.column));
    }
    for (const std::string& words : capture.origin.caveats) caveat(file, words);
    for (Capture::Take& take : capture.takes) add_round(file, std::move(take));
  }

  Run finish() {
    if (caveats_ > most_caveats)
      run_.imported->caveats.push_back(fmt::format("and {} more", caveats_ - most_caveats));
    const fs::path folder = config_folder();
    run_.project = options_.project;
    if (run_.project.empty())
      run_.project = exists(folder / config_file_name) ? load_config(folder).name : "imported";
    run_.project = fitting_name(run_.project);
    if (!options_.revision.empty())
      run_.commit = Repository::containing(".").resolve(options_.revision);
    return std::move(run_);
  }

 private:
  void begin(const Capture& capture) {
    const auto fitting = [](const std::string& text) { return abridged(text, max_name_bytes); };
    run_.measured_at = utc_now();
    run_.machine = {.cpu = fitting(capture.machine.cpu), .os = fitting(capture.machine.os)};
    run_.game.renderer = fitting(capture.renderer);
    run_.settings = {.warmup_frames = 0, .frames = 0, .seed = 0};
    run_.imported = {capture.origin.tool, capture.origin.column, capture.origin.of_frames};
    if (!options_.scene.empty() && !capture.origin.of_frames)
      throw Error{"--scene names a capture of frames; benchmarks keep their own names"};
  }

  void add_round(const std::string& file, Capture::Take take) {
    if (run_.cases.empty()) first_scene_ = take.scene;
    if (run_.imported->of_frames && take.scene != first_scene_)
      caveat(file, fmt::format("it is of \"{}\", and the first file of \"{}\"", take.scene,
                               first_scene_));
    if (!options_.scene.empty()) take.scene = options_.scene;
    const Case subject{take.scene.empty() ? "capture" : fitting_name(take.scene), size_};
    std::vector<Round>& rounds = run_.cases[subject].alone;
    frames_ += take.frames_ms.size();
    if (rounds.size() == max_imported_rounds || run_.cases.size() > max_imported_cases ||
        frames_ > importers::max_frames) {
      throw Error{"{} takes the run past its limit of {} cases, {} rounds of each, or {} frames",
                  file, max_imported_cases, max_imported_rounds, importers::max_frames};
    }
    Round round{.framebuffer = size_};
    round.channels["frame_ms"] = std::move(take.frames_ms);
    if (run_.imported->of_frames && std::ranges::find(rounds, round) != rounds.end())
      caveat(file, "it repeats another file, so the rounds seem to vary less than they do");
    rounds.push_back(std::move(round));
  }

  void caveat(const std::string& file, const std::string& words) {
    if (++caveats_ > most_caveats) return;
    const std::string where =
        options_.files.size() > 1 ? fs::path{file}.filename().string() + ": " : "";
    run_.imported->caveats.push_back(abridged(where + words, max_text_bytes - 10));
  }

  const ImportOptions& options_;
  Size size_;
  Run run_;
  std::string first_scene_;
  std::size_t frames_ = 0, caveats_ = 0;
};

Run import_captures(const ImportOptions& options) {
  RunBuilder builder{options};
  for (const std::string& file : options.files) {
    if (std::error_code absent; fs::equivalent(file, options.output.file, absent))
      throw Error{"-o would overwrite the capture {}", file};
    builder.add(file);
  }
  return builder.finish();
}

}  // namespace

Subcommand define_import() {
  static ImportOptions options;
  const Flags own{required({"FILE", &options.files,
                            "Of PresentMon, CapFrameX, MangoHud, Google Benchmark or hyperfine"}),
                  {"--process", &options.process, "Which of PresentMon's, by name or id"},
                  {"--scene", &options.scene, "A name for the frames; by default, the program's"},
                  {"--size", &options.size, "The window that they were drawn in", "WxH"},
                  {"--project", &options.project, "By default, the name in perf.toml"},
                  {"--rev", &options.revision, "The commit that was measured, for the history"}};
  return {"import",
          "Turn other tools' captures into a run",
          own + flags_of(options.output),
          [] { return output_run(options.output, [] { return import_captures(options); }); },
          {"perfctl import first.csv second.csv third.csv -o before.run.json",
           "perfctl import benchmarks.json --rev HEAD --upload"}};
}

}  // namespace perfd::cli
