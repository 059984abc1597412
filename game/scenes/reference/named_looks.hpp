#pragma once

#include <string>
#include <utility>
#include <vector>

#include "game/scenes/draw/looks.hpp"

namespace scenes::reference {

/// The plain twin of FlatLooks: it keeps the files' names and texts, and looks them up each time.
class NamedLooks final : public Looks {
 public:
  NamedLooks(const engine::SpriteSheets& sheets, std::vector<std::string> actors, InkTexts inks)
      : sheets_{sheets}, actors_{std::move(actors)}, inks_{std::move(inks)} {}

  engine::Region frame(std::size_t actor, Pose pose, unsigned tick) const override {
    const engine::Sheet& sheet = sheets_[actors_[actor]];
    const unsigned step = tick / sheet.ticks_per_frame;
    const auto listed = sheet.animations.find(pose_names[static_cast<std::size_t>(pose)]);
    if (listed == sheet.animations.end()) return sheet.frame(step);
    return sheet.frame(listed->second[step % listed->second.size()]);
  }

  engine::Color color(Ink ink) const override {
    return engine::Color::parse(inks_.at(ink_names[static_cast<std::size_t>(ink)])).value();
  }

 private:
  const engine::SpriteSheets& sheets_;
  std::vector<std::string> actors_;
  InkTexts inks_;
};

}  // namespace scenes::reference
