#pragma once

#include <array>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "game/engine/sprite_batch.hpp"
#include "game/scenes/draw/looks.hpp"

namespace scenes {

enum class Align { left, center, right };

struct TextStyle {
  Ink ink = Ink::text;
  /// Units per texel of the font.
  float scale = 1;
  Align align = Align::center;
};

/// Formats a short text without allocating. What does not fit is cut.
class Label {
 public:
  template <typename... Arguments>
  explicit Label(fmt::format_string<const Arguments&...> format, const Arguments&... arguments)
      : end_{fmt::format_to_n(text_.data(), text_.size(), format, arguments...).out} {}
  Label(const Label&) = delete;
  Label& operator=(const Label&) = delete;

  operator std::string_view() const { return {text_.data(), end_}; }

 private:
  std::array<char, 80> text_{};
  const char* end_;
};

/// Text, bars, glows and the like, cut from the same atlas as the characters so that they join
/// their batch. The scene's light does not touch them.
class Brush {
 public:
  static constexpr std::array sheet_names{"font", "white", "glow", "ring", "rain"};

  Brush(engine::SpriteBatch& batch, const engine::SpriteSheets& sheets, const Looks& looks);

  /// Starts on what lies over a finished picture. Returns the screen, centred on the origin.
  engine::Rect begin_overlay(engine::Canvas canvas);

  void fill(engine::Rect place, engine::Color color);
  /// A dark card with a border.
  void panel(engine::Rect place, Ink border);
  void bar(engine::Rect place, float fraction, Ink ink, float opacity = 1);
  /// A soft round spot.
  void glow(glm::vec2 center, float radius, engine::Color color);
  void ring(engine::Rect place, engine::Color color);
  void rain(engine::Rect view, std::int32_t tick, int drops);
  /// One line, in capitals. The anchor is halfway down it.
  void text(std::string_view line, glm::vec2 anchor, TextStyle style = {});
  void menu(std::span<const std::string_view> items, std::size_t chosen, glm::vec2 first);
  /// A sprite with its feet at that place, which does take the light.
  void stand(const engine::Region& frame, glm::vec2 feet, bool faces_left,
             engine::SpriteStyle style = {}) {
    const glm::vec2 size{faces_left ? -frame.size.x : frame.size.x, frame.size.y};
    batch_.add(frame, {{feet.x - size.x / 2, feet.y + 5 - size.y}, size}, style);
  }

  engine::Color color(Ink ink) const { return looks_.color(ink); }

 private:
  void add_unlit(const engine::Region& region, engine::Rect place, engine::Color color) {
    batch_.add(region, place, {color, {0, 0, 0, 255}});
  }

  engine::SpriteBatch& batch_;
  const Looks& looks_;
  const engine::Sheet& font_;
  engine::Region white_, glow_, ring_, rain_;
};

}  // namespace scenes
