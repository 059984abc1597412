#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfctl/console.hpp"
#include "perfctl/diagnostics.hpp"
#include "perfctl/options.hpp"
#include "perfctl/project.hpp"
#include "perfd/formats/config_file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/support/spelling.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

std::string diagnoses_text(const std::vector<Diagnosis>& diagnoses) {
  constexpr std::array tones{Tone::good, Tone::doubtful, Tone::bad};
  const Painter paint = painter();
  std::string text;
  for (const auto& [check, health, found, advice, evidence] : diagnoses) {
    std::string margin =
        paint(fmt::format("{:<9}", spelling(health)), tones.at(static_cast<std::size_t>(health))) +
        fmt::format("{:<13}", check);
    const std::string images =
        evidence && !evidence->images.empty()
            ? fmt::format("That frame in each play, and the difference:\n  {}\n",
                          fmt::join(evidence->images, "\n  "))
            : "";
    for (const std::string& line :
         split_records(fmt::format("{}\n{}{}", found, images, advice), '\n')) {
      text += margin + paint(line) + '\n';
      margin.assign(22, ' ');
    }
  }
  return text;
}

Json evidence_json(const Diagnosis::Evidence& evidence) {
  Json json = case_fields(evidence.subject);
  json.update({{"trigger", spelling(evidence.trigger)},
               {"first_frame", evidence.first_frame},
               {"images", evidence.images},
               {"touched", Json::array()}});
  for (const auto& [frame, what] : evidence.touched)
    json["touched"].push_back({{"frame", frame}, {"what", what}});
  return json;
}

std::string diagnoses_json(const std::vector<Diagnosis>& diagnoses) {
  Json checks = Json::array();
  for (const auto& [check, health, found, advice, evidence] : diagnoses) {
    checks.push_back({{"check", check},
                      {"state", spelling(health)},
                      {"found", found},
                      {"advice", text_or_null(advice)}});
    if (evidence) checks.back().update(evidence_json(*evidence));
  }
  return to_page({{"checks", checks}});
}

Exit doctor(const Selection& selection, const Checkup& checkup, Format format) {
  const std::filesystem::path folder = config_folder();
  const Build build = build_in_place(folder, selection.adapt(load_config(folder)), "the game");
  const std::vector<Diagnosis> diagnoses =
      diagnose(build, selection.apply_to(build.config), checkup, console_testbed());
  print_result(format == Format::json ? diagnoses_json(diagnoses) : diagnoses_text(diagnoses));
  const bool is_fit = std::ranges::count(diagnoses, Health::problem, &Diagnosis::health) == 0;
  return is_fit ? Exit::pass : Exit::budget_broken;
}

}  // namespace

Subcommand define_doctor() {
  static Selection selection;
  static Format format = Format::text;
  static Checkup checkup;
  const Choice checks{{doctor_checks.begin(), doctor_checks.end()},
                      [](std::size_t index) { checkup.only = doctor_checks.at(index); }};
  return {"doctor",
          "Check a game and this machine, and say what to fix",
          Flags{{"--only", checks, "Make this check alone"},
                {"--frames",
                 &checkup.frames,
                 "For determinism: in place of the suite's frames",
                 "N",
                 {{1, 100'000}}}} +
              flags_of(selection) + Flags{format_flag(format)},
          [] { return doctor(selection, checkup, format); },
          {"perfctl doctor", "perfctl doctor --only determinism --frames 600",
           "perfctl doctor --scene horde --format json"}};
}

}  // namespace perfd::cli
