// All that differs between the ways of presenting. Each program links one `open_screen`.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "options.hpp"

namespace square {

struct Colour {
  std::uint8_t red = 0, green = 0, blue = 0;
};

constexpr Colour background{16, 32, 64};

/// In pixels from the top left. It lies wholly inside the window.
struct Box {
  int x = 0, y = 0, width = 0, height = 0;
  Colour colour;
};

enum class Key { left, right, up, down, escape, other };

struct Event {
  enum Kind { key_down, key_up, click, move, close, other } kind = other;
  Key key = Key::other;
  int x = 0, y = 0;
};

/// The one texture is this wide, so that each of its rows is 1 KB.
constexpr int texture_width = 256;

class Screen {
 public:
  virtual ~Screen() = default;
  virtual Size size() const = 0;
  virtual std::optional<Event> poll_event() = 0;
  virtual Event wait_for_event() = 0;
  /// Over the background.
  virtual void draw(std::span<const Box> boxes) = 0;
  virtual void present() = 0;
};

std::unique_ptr<Screen> open_screen(const Options& options);

}  // namespace square
