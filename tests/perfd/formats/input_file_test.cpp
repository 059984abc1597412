#include "perfd/formats/input_file.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "tests/support/checks.hpp"

namespace perfd {
namespace {

using Events = std::vector<InputEvent>;

TEST(InputFile, ReadsEachActionAndSortsByFrame) {
  EXPECT_EQ(parse_input("20 hold w 30\n20 move 3 -4\n10 tap wheel_down\n50 down key_200\n", "it"),
            (Events{{10, InputKind::button_down, 5},
                    {13, InputKind::button_up, 5},
                    {20, InputKind::key_down, 25},
                    {20, InputKind::move, 0, 3, -4},
                    {50, InputKind::key_up, 25},
                    {50, InputKind::key_down, 200}}));
}

TEST(InputFile, NamesKeysAsXNumbersThem) {
  for (const auto& [name, code] : std::vector<std::pair<std::string, int>>{{"0", 19},
                                                                           {"backspace", 22},
                                                                           {"enter", 36},
                                                                           {"return", 36},
                                                                           {"backquote", 49},
                                                                           {"right_shift", 62},
                                                                           {"space", 65},
                                                                           {"scroll_lock", 78},
                                                                           {"pad_plus", 86},
                                                                           {"pad_period", 91},
                                                                           {"right_alt", 108},
                                                                           {"down", 116},
                                                                           {"delete", 119}}) {
    EXPECT_EQ(parse_input("1 down " + name, "it").at(0).code, code) << name;
  }
}

TEST(InputFile, ReadsTheSameHoweverItWasTypedOrSaved) {
  const Events plain = parse_input("1 down a\n2 up a\n", "it");
  for (const char* text : {"\xEF\xBB\xBF"
                           "1 down a\r\n2 up a\r\n",
                           "1 down a\r2 up a", "# jump\n\n\t01\tDOWN  A  \n  2 Up a# done"}) {
    EXPECT_EQ(parse_input(text, "it"), plain) << text;
  }
}

TEST(InputFile, NamesTheLineTheCauseAndAWayForward) {
  for (const auto& [line, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"5 down spcae", R"(no key or button "spcae"; try "space")"},
           {"5 dwn a", R"(no action "dwn"; try "down")"},
           {"5 down 65", R"(try "key_65")"},
           {"5 down key_7", "X has key_8 to key_255"},
           {"down a", R"(from 0 to 10000000, not "down")"},
           {"1.5 down a", R"(not "1.5")"},
           {"5 move 1", "ends before the move's y"},
           {"5 move 1 40000", "from -32768 to 32767"},
           {"5 hold a 0", "the frames to hold it must be"},
           {"5 down a b", R"("b" is one word too many)"}}) {
    const std::string error = error_of([&] { parse_input("1 tap a\r\n\r\n" + line, "a.input"); });
    EXPECT_TRUE(error.starts_with("a.input:3: ")) << error;
    EXPECT_TRUE(contains(error, complaint));
  }
}

RC_GTEST_PROP(InputFile, ReadsBackWhatItWrote, ()) {
  const auto between = [](int least, int most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
  };
  Events events(between(0, 50));
  for (int frame = 0; InputEvent & event : events) {
    event = {frame += between(0, 2), static_cast<InputKind>(between(0, 4))};
    if (event.kind == InputKind::move) {
      event.x = between(-32768, 32767);
      event.y = between(-32768, 32767);
    } else {
      event.code = event.kind <= InputKind::key_up ? between(8, 255) : between(1, 20);
    }
  }
  RC_ASSERT(parse_input(serialize_input(events), "it") == events);
}

}  // namespace
}  // namespace perfd
