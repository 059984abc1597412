#include "game/scenes/settings.hpp"

#include <algorithm>
#include <stdexcept>
#include <vector>

#include <fmt/format.h>
#include <toml++/toml.h>

namespace scenes {
namespace {

[[noreturn]] void reject(const toml::source_region& where, std::string_view why) {
  const std::string file = where.path ? *where.path : "--set";
  const std::string line = where.path && where.begin ? fmt::format(":{}", where.begin.line) : "";
  throw std::runtime_error{fmt::format("{}{}: {}", file, line, why)};
}

toml::table parse(const std::filesystem::path& path) {
  try {
    return toml::parse_file(path.string());
  } catch (const toml::parse_error& error) {
    reject(error.source(), error.description());
  }
}

/// Reads the keys of one table into fields, which keep their defaults where a key is absent.
class Fields {
 public:
  template <typename Read>
  static void of(const toml::node& node, Read read) {
    if (!node.is_table()) reject(node.source(), "expected a table");
    Fields fields{*node.as_table()};
    read(fields);
    for (const auto& [key, value] : fields.table_) {
      if (std::ranges::find(fields.known_, key.str()) != fields.known_.end()) continue;
      reject(value.source(), fmt::format("unknown key \"{}\"; the keys here are {}", key.str(),
                                         fmt::join(fields.known_, ", ")));
    }
  }

  const toml::node* find(std::string_view key) {
    known_.push_back(key);
    return table_.get(key);
  }

  template <typename Number>
  void number(std::string_view key, Number& field, int low, int high) {
    const toml::node* node = find(key);
    if (node == nullptr) return;
    const std::optional<Number> value = node->is_number() ? node->value<Number>() : std::nullopt;
    if (!value || !(*value >= low && *value <= high)) {
      reject(node->source(), fmt::format("{} must be a number from {} to {}", key, low, high));
    }
    field = *value;
  }

  template <typename Read>
  void table(std::string_view key, Read read) {
    if (const toml::node* node = find(key)) of(*node, read);
  }

 private:
  explicit Fields(const toml::table& table) : table_{table} {}

  const toml::table& table_;
  std::vector<std::string_view> known_;
};

void read_burst(Fields& fields, world::Burst& burst) {
  fields.number("reach", burst.reach, 0, 360);
  fields.number("damage", burst.damage, 0, 10'000);
  fields.number("cooldown_ticks", burst.cooldown_ticks, 1, 10'000);
}

std::vector<world::EnemyKind> read_enemies(const toml::node& node) {
  const toml::array* entries = node.as_array();
  if (entries == nullptr || entries->empty() || entries->size() > 256) {
    reject(node.source(), "expected 1 to 256 [[enemies]] tables");
  }
  std::vector<world::EnemyKind> kinds;
  for (const toml::node& entry : *entries) {
    world::EnemyKind& kind = kinds.emplace_back();
    Fields::of(entry, [&](Fields& fields) {
      const toml::node* name = fields.find("name");
      if (name == nullptr || !name->is_string()) reject(entry.source(), "an enemy needs a name");
      kind.name = name->as_string()->get();
      fields.number("speed", kind.speed, 1, 600);
      fields.number("health", kind.health, 1, 10'000);
      fields.number("damage", kind.damage, 0, 10'000);
      fields.number("share", kind.share, 1, 100);
    });
  }
  return kinds;
}

}  // namespace

Settings load_settings(const std::filesystem::path& assets, const Overrides& overrides) {
  toml::table file = parse(assets / "settings.toml");
  for (const auto& [name, value] : overrides) {
    try {
      file.insert_or_assign(name, toml::parse("value = " + value)["value"]);
    } catch (const toml::parse_error&) {
      file.insert_or_assign(name, value);
    }
  }
  Settings settings;
  Fields::of(file, [&](Fields& fields) {
    fields.number("render_scale", settings.render_scale, 1, 2);
    fields.number("atlas_side", settings.atlas_side, 1, 4096);
    fields.number("rain_drops", settings.rain_drops, 0, 100'000);
  });
  return settings;
}

world::Tuning load_tuning(const std::filesystem::path& assets) {
  world::Tuning tuning;
  Fields::of(parse(assets / "tuning.toml"), [&](Fields& file) {
    file.table("player", [&](Fields& fields) {
      fields.number("speed", tuning.player_speed, 1, 600);
      fields.number("health", tuning.player_health, 1, 10'000);
    });
    file.table("pulse", [&](Fields& fields) { read_burst(fields, tuning.pulse); });
    file.table("flare", [&](Fields& fields) { read_burst(fields, tuning.flare); });
    file.table("horde", [&](Fields& fields) {
      fields.number("attack_cooldown_ticks", tuning.attack_cooldown_ticks, 1, 10'000);
      fields.number("crowd_passes", tuning.crowd_passes, 1, 64);
    });
    if (const toml::node* enemies = file.find("enemies")) tuning.enemies = read_enemies(*enemies);
  });
  return tuning;
}

}  // namespace scenes
