#include "perfd/driver/wrapping.hpp"

#include "perfd/driver/game.hpp"

namespace perfd {

FirstLook take_first_look(const Build& build, Settings settings, const Testbed& testbed) {
  constexpr std::size_t frames_at_once = 10, most_frames = 1200;
  constexpr Seconds longest_look{2.5};
  // One that is still loading has not had its chance to greet.
  constexpr double growth_of_loading = 1.02;

  Build wrapped = build;
  wrapped.config.wrap = true;
  wrapped.config.scenes = {{only_scene, {}}};
  settings.env["PERFD_BENCH"] = "1";
  Game game{wrapped, std::move(settings), testbed};
  FirstLook look;
  try {
    game.set_up({only_scene, {640, 360}});
    look.draws = true;
    const Clock::time_point given_up = deadline_in(build.config.timeout);
    for (double kb = 0; game.peak_rss_kb() > growth_of_loading * kb && Clock::now() < given_up;) {
      kb = game.peak_rss_kb();
      const Clock::time_point deadline = deadline_in(longest_look / 2);
      for (std::size_t played = 0; played < most_frames && Clock::now() < deadline;
           played += frames_at_once) {
        game.warm_up(frames_at_once);
        if (game.has_greeted_unasked()) return {.greets = true, .draws = true};
      }
    }
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    look.trouble = error.what();
    look.stood_idle = dynamic_cast<const ShowsNoFrame*>(&error) != nullptr;
    look.is_out_of_reach = dynamic_cast<const CannotBeWrapped*>(&error) != nullptr;
  }
  look.greets = game.has_greeted_unasked();
  return look;
}

}  // namespace perfd
