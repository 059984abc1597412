#include "game/scenes/draw/looks.hpp"

namespace scenes {

InkTexts load_inks(engine::Assets& assets) {
  InkTexts loaded;
  for (const char* name : ink_names) loaded[name] = "#c8c8c8";
  loaded["panel"] = "#000000";
  assets.merge("colors.toml", loaded, [](engine::Fields& file, InkTexts& inks) {
    for (auto& [name, text] : inks) {
      file.text(name, text);
      if (!engine::Color::parse(text))
        file.reject(name, name + " must be a colour such as \"#ffb33c\"");
    }
  });
  return loaded;
}

FlatLooks::FlatLooks(const engine::SpriteSheets& sheets, std::span<const std::string> actors,
                     const InkTexts& inks) {
  for (const std::string& actor : actors) {
    auto& clips = clips_.emplace_back();
    for (std::size_t pose = 0; pose < clips.size(); ++pose) {
      clips[pose] = flatten(sheets[actor], pose_names[pose]);
    }
  }
  for (std::size_t ink = 0; ink < colors_.size(); ++ink) {
    colors_[ink] = engine::Color::parse(inks.at(ink_names[ink])).value();
  }
}

FlatLooks::Clip FlatLooks::flatten(const engine::Sheet& sheet, const std::string& animation) {
  const auto first = static_cast<unsigned>(frames_.size());
  if (const auto listed = sheet.animations.find(animation); listed != sheet.animations.end()) {
    for (const int index : listed->second) frames_.push_back(sheet.frame(index));
  } else {
    for (int index = 0; index < sheet.frame_count; ++index) frames_.push_back(sheet.frame(index));
  }
  return {first, static_cast<unsigned>(frames_.size()) - first,
          static_cast<unsigned>(sheet.ticks_per_frame)};
}

}  // namespace scenes
