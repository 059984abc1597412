// Measures each of Lanternfall's techniques against its reference path, in perfd's own lockstep,
// and prints the table of docs/figures.md.
//
//   bench_techniques FOLDER_OF_PROGRAMS [NAME]
#include <iostream>

#include "perfd/driver/measure.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/support/error.hpp"
#include "perfd/verdict/difference.hpp"

namespace perfd {
namespace {

constexpr std::size_t rounds = 8;

struct Technique {
  const char* name;
  /// The switches that choose its reference.
  const char* reference;
  Case subject;
  /// Where it should show, besides the frame time: a channel or, with a slash, a scope.
  std::vector<std::string> effects;
  int frames = 12;
};

std::vector<Technique> techniques() {
  constexpr Size size{640, 360};
  const Case horde{"horde", size, 10'000};
  const Case few{"horde", size, 100};
  return {
      {"supersampling", "render_scale=1", horde, {"fragments"}},
      {"bloom", "small_emissive=false", few, {"texture_kb"}},
      {"storm noise", "baked_noise=false", few, {"texture_kb"}},
      {"atlas and layers", "atlas=false layers=false", horde, {"draw_calls"}},
      {"atlas alone", "atlas=false", horde, {"draw_calls"}},
      {"flat looks", "flat_looks=false", horde, {"draw/characters"}},
      {"hot and cold", "split_horde=false", horde, {"update_ms"}},
      {"health bars", "selective_bars=false", horde, {"fragments"}},
      {"tactics", "grid_tactics=false", horde, {"update/companions"}, 18},
      {"backdrops", "packed_backdrops=false", {"title", size}, {"texture_kb", "fragments"}},
      {"pause", "still_pause=false", {"pause", size}, {"draw_calls"}},
      {"pause", "still_pause=false", {"pause", {3840, 2160}}, {"fragments"}, 2},
      {"sprite cache", "sprite_cache=false", {"camp", size}, {"draw_calls"}, 4},
  };
}

RunPair measure(const std::filesystem::path& programs, const Technique& technique) {
  const auto build = [&](const char* name, const std::string& options) {
    return Build{
        name, programs, {.name = "lanternfall", .run = "./lanternfall --bench-serve" + options}};
  };
  const Case& subject = technique.subject;
  const Suite suite{
      .scenes = {subject.scene},
      .entities = {subject.entities.value_or(0)},
      .sizes = {subject.size},
      .settings = {.warmup_frames = std::min(technique.frames / 2, 3), .frames = technique.frames},
      .pictures = false,
      .cores = Cores::all};
  return measure_rounds(build("reference", std::string{" --set "} + technique.reference),
                        build("technique", ""), {{}, suite, {rounds}}, local_testbed());
}

/// A time comes with its change's 95% interval, and a counter is exact.
std::string describe(const RunPair& runs, const Case& subject, const Metric& metric) {
  const Difference difference{
      {runs.base, subject, Pace::lockstep}, {runs.head, subject, Pace::lockstep}, metric, true};
  if (difference.tie())
    return fmt::format("{:.0f} to {:.0f}", difference.base(), difference.head());
  const Interval bounds = difference.bounds(0.025);
  return fmt::format("{:.3g} to {:.3g} ms ({:+.0f}% to {:+.0f}%)", difference.base(),
                     difference.head(), 100 * bounds.low / difference.base(),
                     100 * bounds.high / difference.base());
}

void print_row(const Technique& technique, const RunPair& runs) {
  std::string effects;
  for (const std::string& name : technique.effects) {
    const bool is_scope = name.find('/') != std::string::npos;
    const Metric metric =
        is_scope ? Metric::parse("scope_ms.mean", name) : Metric::parse(name + ".mean");
    effects += fmt::format("{}`{}` {}", effects.empty() ? "" : "; ", name,
                           describe(runs, technique.subject, metric));
  }
  const Metric frame = Metric::frame_ms(Statistic::median);
  std::cout << fmt::format("| {} | {} | {} | {} |\n", technique.name, to_string(technique.subject),
                           describe(runs, technique.subject, frame), effects)
            << std::flush;
}

}  // namespace
}  // namespace perfd

int main(int argc, char** argv) {
  try {
    if (argc < 2) throw perfd::Error{"usage: bench_techniques PROGRAMS [NAME]"};
    std::cout << "| technique | case | median frame | mean of what it is for |\n| --- | --- | --- "
                 "| --- |\n";
    for (const perfd::Technique& technique : perfd::techniques()) {
      if (argc > 2 && std::string_view{argv[2]} != technique.name) continue;
      print_row(technique, measure(std::filesystem::absolute(argv[1]), technique));
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "bench_techniques: " << error.what() << '\n';
    return 2;
  }
}
