#include "perfd/formats/frames.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

NamedSeries read_series(const Json& object, std::string_view kind, std::size_t frames) {
  NamedSeries result;
  for (const auto& [name, array] : object.items()) {
    if (!is_series_name(name)) {
      throw Error{"{} \"{}\" needs a name of 1 to {} bytes", kind, abridged(name, 40),
                  longest_series_name};
    }
    if (array.size() != frames) {
      throw Error{"{} \"{}\" has {} for {}", kind, name, counted(array.size(), "number"),
                  counted(frames, "frame")};
    }
    const bool is_time = kind == "scope" || holds_times(name);
    for (const double value : result[name] = array.get<Series>()) {
      if (!is_plausible(value, is_time)) {
        throw Error{"{} \"{}\" holds {}, which cannot be a {}", kind, name, value,
                    is_time ? "time" : "count"};
      }
    }
  }
  return result;
}

}  // namespace

Round read_frames(const Json& object, std::size_t frames) {
  Round round{.channels = read_series(object.at("channels"), "channel", frames)};
  if (object.contains("scopes")) round.scopes = read_series(object["scopes"], "scope", frames);
  return round;
}

GameInfo read_game_info(const Json& object) {
  GameInfo game{.renderer = object.value("renderer", ""),
                .gpu_sync = object.value("gpu_sync", true),
                .debug = object.value("debug", false)};
  for (const Json& scene : object.at("scenes")) {
    const std::string name = scene.at("name");
    if (std::ranges::find(game.scenes, name, &SceneInfo::name) != game.scenes.end()) {
      throw Error{"it lists scene \"{}\" twice", name};
    }
    game.scenes.push_back({name, scene.value("ladder", false)});
  }
  return game;
}

Quantity read_quantity(const std::string& channel, const Json& object) {
  Quantity quantity = Quantity::in(object.value("unit", describe_channel(channel).unit));
  if (quantity.unit.empty() && is_named_like_a_rate(channel)) quantity.measured = Measured::time;
  quantity.better = read_spelling(object, "better", quantity.better);
  quantity.measured = read_spelling(object, "measured", quantity.measured);
  return quantity;
}

void require_same_channels(const Round& earlier, const Round& later) {
  const auto require_within = [](const Round& some, const Round& all) {
    for (const auto& [channel, frames] : some.channels) {
      if (all.channels.contains(channel)) continue;
      throw Error{"channel \"{}\" is there for some frames of the case but not for others",
                  channel};
    }
  };
  require_within(earlier, later);
  require_within(later, earlier);
}

}  // namespace perfd
