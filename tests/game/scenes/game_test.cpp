#include "game/scenes/game.hpp"

#include "game/scenes/data/tuning_file.hpp"
#include "game/scenes/night.hpp"
#include "game/world/pilot.hpp"
#include "tests/support/drawing.hpp"

namespace scenes {
namespace {

using engine::Button;
using engine::Controls;
using engine::Image;
using engine::Texture;

TEST(Levels, EachSolutionWinsAndStandingStillLoses) {
  engine::Assets assets{game_assets};
  const world::Tuning tuning = load_tuning(assets);
  for (std::size_t level = 0; level < endless_level; ++level) {
    world::World world{tuning, load_place(assets, level_names[level], tuning).level, {}};
    for (world::Pilot pilot; world.outcome() == world::Outcome::undecided;)
      world.tick(pilot.steer(world));
    EXPECT_EQ(world.outcome(), world::Outcome::won) << level_names[level] << " at " << world.now();
    EXPECT_GT(world.growth().level(), 5);

    world.restart();
    while (world.outcome() == world::Outcome::undecided) world.tick({.choice = 0});
    EXPECT_EQ(world.outcome(), world::Outcome::lost) << level_names[level];
  }
  EXPECT_TRUE(assets.warnings().empty());
}

class Playing : public Drawing {
 protected:
  /// A second into the endless night.
  Game& start(const Overrides& switches = {}, std::size_t enemies = 400) {
    game.emplace(device, Sources{game_assets, mods.path(), switches});
    game->show(std::make_unique<Night>(endless_level,
                                       world::WorldOptions{.endless = enemies, .steady = true}));
    wait(60);
    return *game;
  }
  void wait(int ticks) {
    while (ticks-- > 0) game->update({});
  }
  bool press(Button button) { return game->update(Controls::pressing(button)); }
  Image picture(glm::ivec2 size = {320, 180}) {
    game->draw(canvas(size));
    return screen.canvas().read_pixels();
  }
  const world::World& world() const { return dynamic_cast<const Night&>(game->scene()).world(); }

  std::optional<Game> game;
};

TEST_F(Playing, TheAtlasChangesNoPixelAndKeepsDrawCallsFromGrowing) {
  std::vector<int> calls;
  for (const std::size_t enemies : {100, 3000}) {
    start({{"atlas", "false"}}, enemies);
    const Image apart = picture({640, 360});
    calls.push_back(device.draw_calls());
    start({}, enemies);
    EXPECT_EQ(differing_pixels(picture({640, 360}), apart), 0);
    EXPECT_EQ(device.draw_calls(), 10);
  }
  EXPECT_GT(calls[1], 5 * calls[0]);
}

TEST_F(Playing, LayersChangeOnlyWhatWouldHaveCoveredABar) {
  const auto changed_by_layers = [&](std::size_t enemies) {
    start({{"layers", "false"}, {"selective_bars", "false"}}, enemies);
    const Image interleaved = picture();
    start({{"selective_bars", "false"}}, enemies);
    return differing_pixels(picture(), interleaved);
  };
  EXPECT_EQ(changed_by_layers(2), 0);
  EXPECT_GT(changed_by_layers(400), 0);
}

TEST_F(Playing, TheStillPauseIsTheLiveOneThroughAResizeAndAReload) {
  const auto pictures = [&](const char* still) {
    write_mod("levels/horde.toml", "");
    start({{"still_pause", still}});
    press(Button::back);
    std::vector<Image> taken{picture(), picture(), picture({150, 333})};
    write_mod("levels/horde.toml", "moonlight = '#ff0000'");
    press(Button::reload);
    taken.push_back(picture({150, 333}));
    return taken;
  };
  const std::vector<Image> live = pictures("false");
  const std::vector<Image> still = pictures("true");
  for (std::size_t index = 0; index < live.size(); ++index) {
    EXPECT_EQ(differing_pixels(still[index], live[index]), 0) << index;
  }
  EXPECT_GT(differing_pixels(still[3], still[2]), 10'000);
  picture({150, 333});
  EXPECT_EQ(device.draw_calls(), 3);
}

TEST_F(Playing, LeavingThePauseFreesItsPictureAndTheNightGoesOn) {
  start();
  picture();
  const std::size_t playing = Texture::total_bytes();
  press(Button::back);
  wait(10);
  picture();
  EXPECT_EQ(Texture::total_bytes() - playing, 320U * 180 * 4);
  press(Button::back);
  EXPECT_EQ(Texture::total_bytes(), playing);
  wait(1);
  EXPECT_EQ(world().now(), 61);
}

TEST_F(Playing, TheIrisShutsOnTheOldNightAndOpensOnANewOne) {
  const std::uint64_t first = start().scene().state_hash();
  press(Button::restart);
  wait(Iris::ticks_each_way - 1);
  EXPECT_EQ(differing_pixels(picture(), Image::filled({320, 180}, {0, 0, 0})), 0);
  wait(59);
  EXPECT_EQ(game->scene().state_hash(), first);
}

TEST_F(Playing, AReloadRestartsTheNightOnlyIfItsRulesChanged) {
  start();
  write_mod("colors.toml", "health = '#00ff00'");
  press(Button::reload);
  EXPECT_EQ(world().now(), 61);
  EXPECT_EQ(game->studio().brush.color(Ink::health), (engine::Color{0, 255, 0}));
  write_mod("tuning.toml", "player.health = 7");
  press(Button::reload);
  EXPECT_EQ(world().now(), 1);
  EXPECT_EQ(world().player().health, 7);
  EXPECT_EQ(world().companions().size(), 5U);
}

TEST_F(Playing, MenusLeadFromTheTitleThroughADawnToTheNextNightAndBackOut) {
  write_mod("levels/meadow.toml", "dawn_s = 1");
  start().go_to({Destination::title});
  press(Button::confirm);
  press(Button::confirm);
  wait(90);
  EXPECT_EQ(world().outcome(), world::Outcome::won);
  press(Button::confirm);
  EXPECT_EQ(world().level().dawn_s, 120);
  for (const Button button :
       {Button::back, Button::up, Button::confirm, Button::back, Button::back})
    EXPECT_TRUE(press(button));
  EXPECT_FALSE(press(Button::back));
}

TEST_F(Playing, TheSpriteCacheSavesTheCampOverThirtyTimesItsDrawCalls) {
  const auto calls = [&](const char* cached) {
    start({{"sprite_cache", cached}}).go_to({Destination::camp});
    picture();
    return device.draw_calls();
  };
  EXPECT_GE(calls("false"), 30 * calls("true"));
}

TEST_F(Playing, ABrokenModIsNamedAndIgnored) {
  const std::uint64_t clean = start().scene().state_hash();
  std::string deep;
  while (deep.size() + 10 < engine::Fields::max_file_bytes) deep += "a.";
  const std::vector<std::array<std::string, 3>> mistakes{
      {"tuning.toml", "[player]\nhealth = 5\nspeed = -1", "tuning.toml:3: speed must be"},
      {"tuning.toml", "enemies = []", "needs a share"},
      {"tuning.toml", "[[companions]]\nname = 'imp'", "ability must be one of shot"},
      {"settings.toml", "render_scal = 1", "unknown key \"render_scal\""},
      {"settings.toml", deep + "a = 1", "unknown key \"a\""},
      {"settings.toml", deep + deep, "over 32 KiB"},
      {"colors.toml", "text = 'white'", "text must be a colour"},
      {"levels/horde.toml", "map = ['..', '.']", "equally long rows"},
      {"levels/horde.toml", "map = ['..', '.x']", "row 2 of the map"},
      {"levels/horde.toml", "waves = [{ enemy = 'imp' }]", "a wave of \"imp\", which is not"},
      {"levels/horde.toml", "ground = 'lava.png'", "lava.png is missing"},
      {"sprites/keeper.png", "P6\n5 0\n255\n", "keeper.png"},
      {"sprites/keeper.toml", "animations.walk = [99]", "walk must be a number from 0 to 5"},
  };
  for (const auto& [file, text, warning] : mistakes) {
    write_mod(file, text);
    EXPECT_EQ(start().scene().state_hash(), clean) << warning;
    EXPECT_TRUE(contains(game->studio().assets.warnings().at(0), warning));
    std::filesystem::remove(mods.path() / file);
  }
}

}  // namespace
}  // namespace scenes
