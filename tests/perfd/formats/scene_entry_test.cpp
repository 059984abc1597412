#include "perfd/formats/scene_entry.hpp"

#include "perfd/formats/config_file.hpp"
#include "tests/support/checks.hpp"

namespace perfd {
namespace {

constexpr std::string_view wrapped_top = "name = 'game'\nwrap = true\n";

Config wrapped_config(const std::string& rest) {
  return parse_config(std::string{wrapped_top} + rest);
}

std::string with_boss(const std::string& rest) {
  return with_scene(wrapped_config(rest), {"boss", "default", "b.input", 60})
      .text.substr(wrapped_top.size());
}

TEST(SceneEntry, ANewSceneGoesAtTheEnd) {
  EXPECT_EQ(with_boss("# no line break"),
            "# no line break\n\n[scenes.boss]\ninput = \"b.input\"\nskip_frames = 60\n");
}

TEST(SceneEntry, CompletesATableInItsOwnLayout) {
  EXPECT_EQ(with_boss("[scenes.'boss']\r\n  args = '''é\r\n[x]'''  # why\r\n\r\n# Next.\r\n"),
            "[scenes.'boss']\r\n  args = '''é\r\n[x]'''  # why\r\n  input = \"b.input\"\r\n"
            "  skip_frames = 60\r\n\r\n# Next.\r\n");
  EXPECT_EQ(with_boss("[scenes]\nboss = { args = 'é', skip_frames = 1_000 }  # why\n"),
            "[scenes]\nboss = { input = \"b.input\", args = 'é', skip_frames = 60 }  # why\n");
}

TEST(SceneEntry, JoinsTheSuitesListIfItHasOne) {
  const std::string scenes = "[scenes.a]\n[scenes.boss]\ninput = 'b.input'\nskip_frames = 60\n";
  for (const auto& [before, after] : std::vector<std::pair<std::string, std::string>>{
           {"['a']  # ]", "['a', \"boss\"]  # ]"},
           {"[\n  'a'  # one, first\n]", "[\n  'a',  # one, first\n  \"boss\"\n]"},
           {"[\n  'a',\n]", "[\n  'a',\n  \"boss\",\n]"},
           {"['boss']", "['boss']"}}) {
    const std::string opening = scenes + "[suites.default]\nscenes = ";
    EXPECT_EQ(with_boss(opening + before), opening + after);
  }
}

TEST(SceneEntry, TheImplicitSceneStaysOnlyIfSomethingNamesIt) {
  EXPECT_FALSE(contains(with_boss(""), "[scenes.main]"));
  EXPECT_TRUE(contains(with_boss("suites.quick.scenes = ['main']\nsuites.default = {}\n"),
                       "[scenes.main]"));
  EXPECT_TRUE(
      contains(with_boss("budgets = [{metric = 'frame_ms.p95', scene = 'main', max = 9}]\n"),
               "[scenes.main]"));
}

TEST(SceneEntry, RefusesAnEditThatWouldMeanSomethingElse) {
  EXPECT_TRUE(contains(error_of([] { with_boss("scenes = { a = {} }\n"); }),
                       "no safe place for scenes.boss"));
}

TEST(SceneEntry, AnyNameGetsAFileOfItsOwnInsideThePerfFolder) {
  const std::string name = "../a \"b\".\\";
  const std::string path = input_path_for(wrapped_config(""), name);
  EXPECT_EQ(path, "perf/___a__b___.input");
  const Config config = with_scene(wrapped_config(""), {name, "default", path, 1});
  EXPECT_EQ(input_path_for(config, name), path);
  EXPECT_EQ(input_path_for(config, "___a__b___"), "perf/___a__b___-2.input");
}

}  // namespace
}  // namespace perfd
