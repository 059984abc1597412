#include "game/scenes/draw/hud.hpp"

#include <array>

namespace scenes {
namespace {

using engine::Rect;

/// In the order of world::Upgrade.
constexpr std::array<const char*, world::upgrade_names.size()> promises{
    "Burn farther",           "Burn hotter",         "Burn more often",      "Walk faster",
    "Heal, and grow tougher", "Draw gems from afar", "Friends strike sooner"};

}  // namespace

void draw_hud(Brush& brush, const world::World& world, Rect screen) {
  const world::Player& keeper = world.player();
  const world::Powers& powers = world.powers();
  const world::Growth& growth = world.growth();
  const glm::vec2 left = screen.corner + glm::vec2{8, 12};
  const glm::vec2 right{-left.x, left.y};

  brush.bar({screen.corner, {screen.size.x, 3}},
            static_cast<float>(growth.xp()) / growth.xp_needed(), Ink::gem);
  brush.bar({left, {100, 7}}, static_cast<float>(keeper.health) / powers.max_health, Ink::health);
  brush.text(Label{"{}", keeper.health}, left + glm::vec2{105, 4}, {.align = Align::left});
  const float charge =
      static_cast<float>(world.now() - keeper.flared_at) / powers.flare.cooldown_ticks;
  brush.bar({left + glm::vec2{0, 12}, {100, 3}}, charge, charge >= 1 ? Ink::accent : Ink::faint);
  if (charge >= 1) {
    brush.text("Flare: Space", left + glm::vec2{105, 14}, {Ink::accent, 1, Align::left});
  }
  brush.text(Label{"Level {}", growth.level()}, right + glm::vec2{0, 4},
             {Ink::gem, 1, Align::right});
  brush.text(Label{"{} burnt", keeper.kills}, right + glm::vec2{0, 14}, {.align = Align::right});

  const std::optional<std::int32_t> to_dawn = world.ticks_to_dawn();
  const int seconds =
      (to_dawn ? *to_dawn + world::ticks_per_second - 1 : world.now()) / world::ticks_per_second;
  brush.text(Label{"{}:{:02}", seconds / 60, seconds % 60}, {0, left.y + 8}, {.scale = 2});
  brush.text(to_dawn ? "until dawn" : "survived", {0, left.y + 21}, {Ink::faint});
}

void draw_offers(Studio& studio, const world::Growth& growth, std::size_t chosen, Rect screen) {
  constexpr glm::vec2 card{144, 104};
  Brush& brush = studio.brush;
  brush.fill(screen, brush.color(Ink::panel).faded(0.55F));
  brush.text(Label{"Level {}", growth.level()}, {0, -92}, {Ink::gem, 3});
  brush.text("Left and right choose, Space takes", {0, 80}, {Ink::faint});

  const std::span<const world::Upgrade> offers = growth.offers();
  for (std::size_t index = 0; index < offers.size(); ++index) {
    const auto upgrade = static_cast<unsigned>(offers[index]);
    const bool is_chosen = index == chosen;
    const glm::vec2 center{(card.x + 10) * (index - (offers.size() - 1) / 2.0F),
                           is_chosen ? -6 : 0};
    brush.panel(Rect::around(center, card), is_chosen ? Ink::accent : Ink::faint);
    studio.batch.add(studio.icons.frame(upgrade), Rect{center - glm::vec2{0, 26}}.grown(18));
    brush.text(world::upgrade_names[upgrade], center + glm::vec2{0, 6},
               {is_chosen ? Ink::accent : Ink::text, 2});
    brush.text(promises[upgrade], center + glm::vec2{0, 24});
    for (int rank = 0; rank < world::Growth::max_rank; ++rank) {
      brush.fill(Rect::around(center + glm::vec2{10 * (rank - 2), 39}, {6, 4}),
                 rank <= growth.rank(offers[index]) ? brush.color(Ink::accent)
                                                    : brush.color(Ink::faint).faded(0.3F));
    }
  }
}

}  // namespace scenes
