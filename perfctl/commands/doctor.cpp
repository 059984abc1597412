#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/diagnostics.hpp"
#include "perfctl/options.hpp"
#include "perfctl/project.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

std::string diagnoses_text(const std::vector<Diagnosis>& diagnoses) {
  constexpr std::array tones{Tone::good, Tone::doubtful, Tone::bad};
  const Painter paint = painter();
  std::string text;
  for (const auto& [check, health, found, advice] : diagnoses) {
    std::string margin =
        paint(fmt::format("{:<9}", spelling(health)), tones.at(static_cast<std::size_t>(health))) +
        fmt::format("{:<13}", check);
    for (const std::string& line : split_records(fmt::format("{}\n{}", found, advice), '\n')) {
      text += margin + paint(line) + '\n';
      margin.assign(22, ' ');
    }
  }
  return text;
}

std::string diagnoses_json(const std::vector<Diagnosis>& diagnoses) {
  Json checks = Json::array();
  for (const auto& [check, health, found, advice] : diagnoses) {
    checks.push_back({{"check", check},
                      {"state", spelling(health)},
                      {"found", found},
                      {"advice", text_or_null(advice)}});
  }
  return to_page({{"checks", checks}});
}

Exit doctor(const Selection& selection, Format format) {
  const std::filesystem::path folder = config_folder();
  const Build build = build_in_place(folder, selection.adapt(load_config(folder)), "the game");
  const std::vector<Diagnosis> diagnoses =
      diagnose(build, selection.apply_to(build.config), console_testbed());
  print_result(format == Format::json ? diagnoses_json(diagnoses) : diagnoses_text(diagnoses));
  const bool is_fit = std::ranges::count(diagnoses, Health::problem, &Diagnosis::health) == 0;
  return is_fit ? Exit::pass : Exit::budget_broken;
}

}  // namespace

Subcommand define_doctor() {
  static Selection selection;
  static Format format = Format::text;
  return {"doctor",
          "Check a game and this machine, and say what to fix",
          flags_of(selection) + Flags{format_flag(format)},
          [] { return doctor(selection, format); },
          {"perfctl doctor", "perfctl doctor --scene horde --format json"}};
}

}  // namespace perfd::cli
