#include "game/scenes/data/place.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "game/world/world.hpp"

namespace scenes {
namespace {

using engine::Fields;

constexpr std::size_t max_map_side = 128;

/// A mod may change both the enemies and the waves, so names are looked up once all is merged.
struct NamedWave {
  std::string enemy;
  world::Wave wave;
};

struct PlaceFile {
  Place place{.level = {.map = {}, .waves = {}}};
  std::vector<NamedWave> waves;
};

void read_map(Fields& file, std::vector<std::string>& map) {
  file.texts("map", map);
  const auto is_uneven = [&](const std::string& row) { return row.size() != map[0].size(); };
  if (map.empty() || map[0].empty() || std::max(map.size(), map[0].size()) > max_map_side ||
      std::ranges::any_of(map, is_uneven)) {
    file.reject("map", fmt::format("map must be 1 to {0} equally long rows of 1 to {0} letters",
                                   max_map_side));
  }
  std::string letters = ".";
  for (const PropKind& kind : prop_kinds) letters += kind.letter;
  for (std::size_t row = 0; row < map.size(); ++row) {
    if (map[row].find_first_not_of(letters) == std::string::npos) continue;
    file.reject("map",
                fmt::format("row {} of the map has a letter other than {}", row + 1, letters));
  }
}

void read_waves(Fields& file, std::vector<NamedWave>& waves) {
  int total = 0;
  file.list("waves", waves, 256, [&](Fields& fields, NamedWave& named) {
    world::Wave& wave = named.wave;
    fields.text("enemy", named.enemy);
    fields.number("count", wave.count, 1, world::max_enemies);
    fields.number("from_s", wave.from_s, 0, 3600);
    fields.number("over_s", wave.over_s, 1, 3600);
    total += wave.count;
    if (total <= world::max_enemies) return;
    fields.reject("count", fmt::format("the waves add up to over {} enemies", world::max_enemies));
  });
}

void read_solution(Fields& fields, world::Level& level) {
  world::Solution& solution = level.solution;
  fields.points("route", solution.route, {level.map[0].size(), level.map.size()});
  fields.number("flare_at", solution.flare_at, 0, 1000);
  if (fields.has("upgrades")) solution.upgrades.clear();
  for (const std::size_t upgrade : fields.choices("upgrades", world::upgrade_names)) {
    solution.upgrades.push_back(static_cast<world::Upgrade>(upgrade));
  }
}

void read_place(Fields& file, PlaceFile& read) {
  Place& place = read.place;
  file.text("title", place.title);
  file.text("blurb", place.blurb);
  file.text("ground", place.ground);
  file.color("moonlight", place.moonlight);
  file.number("fog", place.fog, 0, 1);
  file.number("dawn_s", place.level.dawn_s, 1, 3600);
  read_map(file, place.level.map);
  read_waves(file, read.waves);
  file.table("solution", [&](Fields& fields) { read_solution(fields, place.level); });
}

}  // namespace

Place load_place(engine::Assets& assets, const std::string& name, const world::Tuning& tuning) {
  PlaceFile file;
  if (!assets.merge("levels/" + name + ".toml", file, read_place)) return {};
  for (auto& [enemy, wave] : file.waves) {
    wave.kind =
        std::ranges::find(tuning.enemies, enemy, &world::EnemyKind::name) - tuning.enemies.begin();
    if (wave.kind < tuning.enemies.size()) {
      file.place.level.waves.push_back(wave);
    } else {
      assets.warn(
          fmt::format(R"(level "{}" has a wave of "{}", which is not in the tuning; skipping it)",
                      name, enemy));
    }
  }
  return file.place;
}

}  // namespace scenes
