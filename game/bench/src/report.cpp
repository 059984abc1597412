// The stand-alone report: the game measures itself, prints a table and saves a run file.
#include <algorithm>
#include <array>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <ostream>
#include <set>
#include <stdexcept>

#include <nlohmann/json.hpp>

#include "output_file.hpp"
#include "perfd/bench.hpp"
#include "recorder.hpp"

namespace perfd::bench {
namespace {

using nlohmann::json;

std::string to_text(Size size) {
  return std::to_string(size.width) + 'x' + std::to_string(size.height);
}

std::string utc_now() {
  const std::time_t now = std::time(nullptr);
  std::array<char, 32> text{};
  std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%SZ", std::gmtime(&now));
  return text.data();
}

double percentile(const std::vector<double>& sorted, double fraction) {
  const double rank = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return sorted[below] + (sorted[above] - sorted[below]) * (rank - static_cast<double>(below));
}

std::string cell(double value, int decimals) {
  std::array<char, 32> text{};
  std::snprintf(text.data(), text.size(), " %8.*f", decimals, value);
  return text.data();
}

std::string padded(std::string text, std::size_t width) {
  text.resize(std::max(text.size(), width), ' ');
  return text;
}

constexpr std::size_t name_width = 20;
constexpr const char* heading =
    "   median      p95      p99      max   update     draw  present    draws KB/frame";

std::string table_row(const std::string& name, detail::Columns channels) {
  for (auto& [channel, values] : channels) std::sort(values.begin(), values.end());
  const std::string blank = "        -";
  const auto at = [&](const char* channel, double fraction, int decimals) {
    return channels.count(channel) != 0 ? cell(percentile(channels[channel], fraction), decimals)
                                        : blank;
  };
  std::string row = padded(name, name_width);
  for (const double fraction : {0.5, 0.95, 0.99, 1.0}) row += at("frame_ms", fraction, 3);
  for (const char* phase : {"update_ms", "draw_ms", "present_ms"}) row += at(phase, 0.5, 3);
  row += at("draw_calls", 1.0, 0);
  const std::vector<double>& kb = channels["allocated_kb"];
  if (kb.empty()) return row + blank;
  return row + cell(std::accumulate(kb.begin(), kb.end(), 0.0) / static_cast<double>(kb.size()), 2);
}

/// Prints the case's row and returns its entry in the run file.
json measure_case(const Game& game, const Scene& scene, int entities, const ReportOptions& options,
                  std::ostream& out) {
  json entry = {{"scene", scene.name}, {"size", to_text(options.size)}};
  if (scene.ladder) entry["entities"] = entities;
  detail::Columns all_frames;
  for (int number = 0; number < options.rounds; ++number) {
    const auto started = detail::Clock::now();
    detail::Recorder recorder{game, scene, {entities, options.size, 1, options.params}};
    json round = {{"setup_ms", detail::milliseconds(detail::Clock::now() - started)},
                  {"framebuffer", to_text(recorder.framebuffer())}};
    recorder.play(static_cast<std::size_t>(options.warmup_frames));
    const detail::Recording recording = recorder.play(static_cast<std::size_t>(options.frames));
    round["channels"] = recording.channels;
    round["scopes"] = recording.scopes;
    if (scene.state_hash) round["state_hash"] = recorder.state_hash();
    entry["rounds"].push_back(std::move(round));
    detail::Columns shown = recording.channels;
    if (options.allocation_frames > 0) {
      const auto frames = static_cast<std::size_t>(options.allocation_frames);
      shown["allocated_kb"] = recorder.play(frames).channels["allocated_kb"];
    }
    for (const auto& [channel, values] : shown) {
      all_frames[channel].insert(all_frames[channel].end(), values.begin(), values.end());
    }
  }
  const std::string name = scene.ladder ? scene.name + ' ' + std::to_string(entities) : scene.name;
  out << table_row(name, std::move(all_frames)) << '\n' << std::flush;
  return entry;
}

}  // namespace

void report(const Game& game, const ReportOptions& options, std::ostream& out) {
  if (options.frames < 1 || options.rounds < 1 || options.rounds > 1000 ||
      options.warmup_frames < 0) {
    throw std::invalid_argument{"a report needs 1 to 1000 rounds of at least one frame"};
  }
  for (const std::string& name : options.scenes) detail::find_scene(game, name);
  json run = {{"format", 1},
              {"project", game.name},
              {"label", options.label},
              {"measured_at", utc_now()},
              {"renderer", game.renderer},
              {"debug", game.debug},
              {"gpu_sync", game.gpu_sync}};
  run["settings"] = {{"warmup_frames", options.warmup_frames},
                     {"frames", options.frames},
                     {"seed", 1},
                     {"params", options.params}};

  out << game.name << " \"" << options.label << "\" at " << to_text(options.size) << " on "
      << game.renderer << "; times in ms\n";
  if (game.debug) out << "warning: this build is not optimised\n";
  if (!game.gpu_sync) out << "warning: frame times leave out the wait for the GPU\n";
  out << '\n' << padded("case", name_width) << heading << '\n';
  for (const Scene& scene : game.scenes) {
    run["scenes"].push_back({{"name", scene.name}, {"ladder", scene.ladder}});
    const std::vector<std::string>& wanted = options.scenes;
    if (!wanted.empty() && std::count(wanted.begin(), wanted.end(), scene.name) == 0) continue;
    const std::set<int> rungs{options.entities.begin(), options.entities.end()};
    for (const int entities : scene.ladder ? rungs : std::set<int>{0}) {
      run["cases"].push_back(measure_case(game, scene, entities, options, out));
    }
  }

  if (options.run_file.empty()) return;
  detail::write_file(options.run_file,
                     {run.dump(-1, ' ', false, json::error_handler_t::replace), "\n"});
  out << "\nEvery frame is in " << options.run_file << '\n';
}

}  // namespace perfd::bench
