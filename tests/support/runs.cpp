#include "tests/support/runs.hpp"

#include "perfd/formats/config_file.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

Case horde(int entities, Size size) {
  return {"horde", size, entities};
}

Round flat_round(const std::map<std::string, double>& channels,
                 const std::map<std::string, double>& scopes) {
  Round round;
  for (const auto& [name, value] : channels) round.channels[name].assign(10, value);
  for (const auto& [name, value] : scopes) round.scopes[name].assign(10, value);
  return round;
}

std::vector<Round> rounds_at(const std::vector<double>& frame_ms) {
  std::vector<Round> rounds;
  rounds.reserve(frame_ms.size());
  for (const double value : frame_ms) rounds.push_back(flat_round({{"frame_ms", value}}));
  return rounds;
}

void add_case(Run& run, const Case& subject, std::vector<Round> rounds, Pace pace) {
  for (Round& round : rounds) {
    if (round.framebuffer == Size{}) round.framebuffer = subject.size;
    run.cases[subject].at(pace).push_back(std::move(round));
  }
  const SceneInfo scene{subject.scene, subject.entities.has_value()};
  run.game.scenes = scenes_of_either(run.game.scenes, {&scene, 1});
}

Run stored_run(std::vector<Round> rounds) {
  Run run{.project = "game", .measured_at = "2026-03-14T09:26:53Z"};
  add_case(run, horde(), std::move(rounds));
  return run;
}

Run paired_run(std::vector<Round> rounds) {
  Run run{.project = "game", .measured_at = "2026-03-14T09:26:53Z", .pairing = "together"};
  add_case(run, horde(), std::move(rounds), Pace::lockstep);
  return run;
}

std::vector<Budget> budgets(const std::string& toml) {
  return parse_config("name = 'game'\nrun = 'game'\n[[budgets]]\n" + toml).budgets;
}

Change change_in(const Comparison& comparison, const std::string& metric) {
  for (const Change& change : comparison.changes) {
    if (change.metric.label() == metric) return change;
  }
  throw Error{"no change in {}", metric};
}

}  // namespace perfd
