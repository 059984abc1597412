#include <algorithm>
#include <filesystem>
#include <iostream>
#include <sstream>

#include <CLI/CLI.hpp>
#include <fmt/core.h>

#include "game/engine/window.hpp"
#include "game/scenes/benchmark.hpp"
#include "game/scenes/play.hpp"
#include "game/world/world.hpp"
#include "perfd/bench.hpp"

namespace {

namespace bench = perfd::bench;

constexpr int could_not_run = 2;

bench::Size parse_size(const std::string& text) {
  bench::Size size;
  char cross = 0;
  std::istringstream stream{text};
  stream >> size.width >> cross >> size.height;
  if (stream.fail() || !stream.eof() || cross != 'x' || std::min(size.width, size.height) < 1) {
    throw std::runtime_error{fmt::format("--size \"{}\" is not a size such as 1280x720", text)};
  }
  return size;
}

scenes::Overrides parse_switches(const std::vector<std::string>& assignments) {
  scenes::Overrides overrides;
  for (const std::string& assignment : assignments) {
    const std::size_t equals = assignment.find('=');
    if (equals == std::string::npos) {
      throw std::runtime_error{fmt::format("--set \"{}\" is not SWITCH=VALUE", assignment)};
    }
    overrides[assignment.substr(0, equals)] = assignment.substr(equals + 1);
  }
  return overrides;
}

std::string run_file_for(std::string label) {
  std::ranges::replace(label, '/', '-');
  return label + ".run.json";
}

std::unique_ptr<engine::Screen> open_screen(bool in_a_window, glm::ivec2 size) {
  if (!in_a_window) return std::make_unique<engine::Offscreen>();
  return std::make_unique<engine::Window>("Lanternfall", size, engine::Vsync::off);
}

/// An installed game finds them beside itself, and any other in the tree that it was built from.
std::string default_assets() {
  std::error_code unknown;
  const std::filesystem::path installed =
      std::filesystem::read_symlink("/proc/self/exe", unknown).parent_path().parent_path() /
      "share/lanternfall/assets";
  return is_directory(installed, unknown) ? installed.string() : LANTERNFALL_ASSETS;
}

int run(int argc, char** argv) {
  std::string assets = default_assets();
  std::optional<std::string> mods;
  std::string size = "1280x720";
  std::vector<std::string> switches;
  std::optional<std::size_t> enemies;
  bool in_a_window = false;
  bench::ReportOptions report{.allocation_frames = 300};

  CLI::App app{"Lanternfall: keep the lantern lit until dawn."};
  app.add_option("--size", size, "Window size, as WxH")->capture_default_str();
  auto* endless =
      app.add_option("--enemies", enemies, "Go straight to the endless night, against this many")
          ->check(CLI::Range(0, world::max_enemies));
  app.add_option("--assets", assets, "Folder of art, levels, settings and tuning");
  app.add_option("--mods", mods, "Folder of mods; by default `mods`, beside the assets")
      ->check(CLI::ExistingDirectory);
  app.add_option("--set", switches, "Override a switch of settings.toml, as SWITCH=VALUE");
  app.add_flag("--window", in_a_window, "Measure in a real window, not off screen");
  auto* serve = app.add_flag("--bench-serve")->description("Let perfd or perfctl drive the game");
  auto* measure = app.add_option("--bench", report.label, "Measure the game and print a report")
                      ->type_name("LABEL")
                      ->excludes(serve);
  endless->excludes(serve, measure);
  const auto bench_option = [&](const char* name, auto& value, const char* help, int least,
                                int most = 100'000) {
    return app.add_option(name, value, help)->check(CLI::Range(least, most))->needs(measure);
  };
  app.add_option("--scenes", report.scenes, "Scenes to measure, as title,pause; all by default")
      ->delimiter(',')
      ->needs(measure);
  bench_option("--entities", report.entities, "Rungs to measure, as 10,100,1000", 0)
      ->delimiter(',');
  bench_option("--rounds", report.rounds, "Times to play each case", 1, 1000)
      ->capture_default_str();
  bench_option("--frames", report.frames, "Timed frames", 1)->capture_default_str();
  bench_option("--warmup-frames", report.warmup_frames, "Frames before those", 0)
      ->capture_default_str();
  auto* counted =
      bench_option("--allocation-frames", report.allocation_frames,
                   "Frames after those, for KB per frame; 300, or --frames if fewer", 0);
  app.add_option("-o,--output", report.run_file, "Run file to write; LABEL.run.json by default")
      ->needs(measure);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : could_not_run;
  }

  report.size = parse_size(size);
  report.params = parse_switches(switches);
  if (!*counted) report.allocation_frames = std::min(report.allocation_frames, report.frames);
  const scenes::Sources sources{assets, mods.value_or(assets + "/../mods"), report.params};
  const glm::ivec2 pixels{report.size.width, report.size.height};
  if (!*serve && !*measure && !bench::driver_attached()) {
    scenes::play(sources, pixels, enemies);
    return 0;
  }

  const std::unique_ptr<engine::Screen> screen = open_screen(in_a_window, pixels);
  scenes::Benchmark benchmark{*screen, sources};
  if (!*measure) return bench::serve(benchmark.describe());
  if (report.run_file.empty()) report.run_file = run_file_for(report.label);
  bench::report(benchmark.describe(), report, std::cout);
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "lanternfall: " << error.what() << '\n';
    return could_not_run;
  }
}
