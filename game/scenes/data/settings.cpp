#include "game/scenes/data/settings.hpp"

namespace scenes {
namespace {

void read_settings(engine::Fields& file, Settings& settings) {
  file.number("render_scale", settings.render_scale, 1, 2);
  file.flag("small_emissive", settings.small_emissive);
  file.flag("baked_noise", settings.baked_noise);
  file.flag("atlas", settings.atlas);
  file.flag("layers", settings.layers);
  file.flag("flat_looks", settings.flat_looks);
  file.flag("split_horde", settings.split_horde);
  file.flag("selective_bars", settings.selective_bars);
  file.flag("grid_tactics", settings.grid_tactics);
  file.flag("packed_backdrops", settings.packed_backdrops);
  file.flag("still_pause", settings.still_pause);
  file.flag("sprite_cache", settings.sprite_cache);
  file.number("atlas_side", settings.atlas_side, 1, 4096);
  file.number("rain_drops", settings.rain_drops, 0, 100'000);
  file.number("bar_linger_ticks", settings.bars.linger_ticks, 0, 10'000);
  file.number("bar_fade_ticks", settings.bars.fade_ticks, 1, 10'000);
  file.number("bar_near", settings.bars.near, 0, 1000);
}

}  // namespace

Settings load_settings(engine::Assets& assets, const Overrides& overrides) {
  Settings settings;
  assets.merge("settings.toml", settings, read_settings);
  engine::Fields::of_switches(overrides, [&](auto& fields) { read_settings(fields, settings); });
  return settings;
}

}  // namespace scenes
