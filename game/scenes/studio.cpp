#include "game/scenes/studio.hpp"

#include "game/engine/reference/analytic_noise.hpp"
#include "game/scenes/data/tuning_file.hpp"
#include "game/scenes/reference/named_looks.hpp"

namespace scenes {
namespace {

std::vector<std::string> actor_names(const world::Tuning& tuning) {
  std::vector<std::string> names;
  names.reserve(tuning.enemies.size() + tuning.companions.size() + 1);
  for (const world::EnemyKind& kind : tuning.enemies) names.push_back(kind.name);
  for (const world::CompanionKind& kind : tuning.companions) names.push_back(kind.name);
  names.emplace_back("keeper");
  return names;
}

std::set<std::string> sheet_names(const world::Tuning& tuning) {
  std::set<std::string> names{"gem", "icons"};
  names.insert(Brush::sheet_names.begin(), Brush::sheet_names.end());
  for (const PropKind& kind : prop_kinds) names.insert(kind.sheet);
  for (const std::string& actor : actor_names(tuning)) names.insert(actor);
  return names;
}

std::unique_ptr<Looks> make_looks(Studio& studio) {
  const std::vector<std::string> actors = actor_names(studio.tuning);
  const InkTexts inks = load_inks(studio.assets);
  if (studio.settings.flat_looks) return std::make_unique<FlatLooks>(studio.sheets, actors, inks);
  return std::make_unique<reference::NamedLooks>(studio.sheets, actors, inks);
}

std::unique_ptr<engine::Noise> make_noise(std::future<engine::NoiseTile> baking,
                                          engine::Assets& assets) {
  if (!baking.valid()) return std::make_unique<engine::reference::AnalyticNoise>();
  return std::make_unique<engine::BakedNoise>(std::move(baking), assets);
}

}  // namespace

Studio::Studio(engine::Device& drawing_on, const Sources& sources)
    : device{drawing_on},
      assets{sources.assets, sources.mods},
      settings{load_settings(assets, sources.overrides)},
      baking_{settings.baked_noise ? std::async(engine::NoiseTile::bake) : decltype(baking_){}},
      tuning{load_tuning(assets)},
      sheets{assets, sheet_names(tuning), settings.atlas ? settings.atlas_side : 0},
      icons{sheets["icons"]},
      looks{make_looks(*this)},
      batch{device},
      brush{batch, sheets, *looks},
      stage{device, batch, settings, make_noise(std::move(baking_), assets)} {}

}  // namespace scenes
