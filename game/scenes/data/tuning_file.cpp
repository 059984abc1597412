#include "game/scenes/data/tuning_file.hpp"

#include <algorithm>
#include <array>

#include "game/world/party.hpp"

namespace scenes {
namespace {

using engine::Fields;

void read_name(Fields& fields, std::string& name) {
  fields.text("name", name);
  if (name.empty()) fields.reject("name", "each needs a name, which is also its sheet's");
}

void read_burst(Fields& fields, world::Burst& burst) {
  fields.number("reach", burst.reach, 0, 360);
  fields.number("damage", burst.damage, 0, 10'000);
  fields.number("cooldown_ticks", burst.cooldown_ticks, 1, 10'000);
}

void read_enemy(Fields& fields, world::EnemyKind& kind) {
  read_name(fields, kind.name);
  fields.number("speed", kind.speed, 1, 600);
  fields.number("health", kind.health, 1, 10'000);
  fields.number("damage", kind.damage, 0, 10'000);
  fields.number("share", kind.share, 0, 100);
  fields.number("xp", kind.xp, 0, 1000);
  fields.flag("elite", kind.elite);
}

void read_companion(Fields& fields, world::CompanionKind& kind) {
  // In the order of world::Ability.
  constexpr std::array<std::string_view, 5> abilities{"shot", "blast", "cleave", "mend", "fetch"};
  read_name(fields, kind.name);
  kind.ability = static_cast<world::Ability>(fields.choice("ability", abilities));
  fields.number("speed", kind.speed, 1, 600);
  fields.number("range", kind.range, 0, 360);
  read_burst(fields, kind.burst);
}

void read_tuning(Fields& file, world::Tuning& tuning) {
  file.table("player", [&](Fields& fields) {
    fields.number("speed", tuning.player_speed, 1, 600);
    fields.number("health", tuning.player_health, 1, 10'000);
  });
  file.table("pulse", [&](Fields& fields) { read_burst(fields, tuning.pulse); });
  file.table("flare", [&](Fields& fields) { read_burst(fields, tuning.flare); });
  file.table("slam", [&](Fields& fields) {
    read_burst(fields, tuning.slam);
    fields.number("range", tuning.slam_range, 0, 360);
    fields.number("wind_up_ticks", tuning.wind_up_ticks, 1, 600);
  });
  file.table("growth", [&](Fields& fields) {
    fields.number("xp_per_level", tuning.growth.xp_per_level, 1, 10'000);
    fields.number("lure", tuning.growth.lure, 0, 360);
    fields.number("gain_per_rank", tuning.growth.gain_per_rank, 0, 1);
  });
  file.table("horde", [&](Fields& fields) {
    fields.number("attack_cooldown_ticks", tuning.attack_cooldown_ticks, 1, 10'000);
    fields.number("crowd_passes", tuning.crowd_passes, 1, 64);
  });
  file.list("companions", tuning.companions, world::Party::max_size, read_companion);
  file.list("enemies", tuning.enemies, 256, read_enemy);
  if (std::ranges::none_of(tuning.enemies, &world::EnemyKind::share)) {
    file.reject("enemies", "at least one of the [[enemies]] needs a share above 0");
  }
}

}  // namespace

world::Tuning load_tuning(engine::Assets& assets) {
  world::Tuning tuning;
  assets.merge("tuning.toml", tuning, read_tuning);
  return tuning;
}

}  // namespace scenes
