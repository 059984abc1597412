#include "perfctl/diagnostics.hpp"

#include <algorithm>
#include <cmath>
#include <thread>

#include "perfd/driver/measure.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/git/workspace.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/support/text.hpp"
#include "perfd/verdict/calibration.hpp"

namespace perfd::cli {
namespace {

using namespace std::chrono_literals;

constexpr int frames_tried = 20;
constexpr std::size_t noise_rounds = 6;

std::string as_sentence(std::string clause) {
  clause.front() = static_cast<char>(std::toupper(clause.front()));
  return clause + '.';
}

struct Played {
  Round round;
  std::string picture;

  bool did_the_same_as(const Played& other) const {
    return round.state_hash == other.round.state_hash && picture == other.picture;
  }
  double median_ms() const { return median(round.channels.at("frame_ms")); }
};

/// One scene's lightest case, played in the ways that must all give the same frames.
struct Plays {
  Played first, again, elsewhere, with_a_pause;
  /// In a window of half the size.
  Played smaller;
};

class Diagnostics {
 public:
  Diagnostics(const Build& build, const Suite& suite, const Testbed& testbed)
      : build_{build}, suite_{suite}, testbed_{testbed} {}

  std::vector<Diagnosis> run() {
    if (attempt("build", "Mend `build` in perf.toml.",
                [&] { run_build(build_, testbed_.monitor); }) &&
        attempt("protocol", "Mend `run` in perf.toml, or the game's side of the protocol.",
                [&] { play_every_way(); })) {
      check_greeting();
      check_determinism();
      check_vsync();
      attempt("noise", "Mend the game, or narrow the suite.", [&] { check_noise(); });
    }
    return found_;
  }

 private:
  bool attempt(const char* check, const char* advice, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      found_.push_back({check, Health::problem, error.what(), advice});
      return false;
    }
  }

  Played play(Game& game, const Case& subject, std::chrono::milliseconds pause = 0ms) const {
    testbed_.monitor.report({"trying the scenes", to_string(subject)});
    game.set_up(subject);
    game.warm_up(suite_.settings.warmup_frames);
    game.begin_recording();
    game.record(frames_tried / 2);
    std::this_thread::sleep_for(pause);
    game.record(frames_tried / 2);
    Played played;
    played.round = game.finish_case(&played.picture);
    return played;
  }

  void in_a_new_process(const std::function<void(Game&)>& work) const {
    Game game{build_, suite_.settings, testbed_};
    work(game);
    game.quit();
  }

  void play_every_way() {
    in_a_new_process([&](Game& game) {
      info_ = game.info();
      suite_.require_scenes(info_.scenes);
      build_.config.require_budgets_match(info_.scenes);
      for (const Case& subject : suite_.cases(info_.scenes)) {
        if (plays_.empty() || plays_.rbegin()->first.scene != subject.scene)
          plays_[subject].first = play(game, subject);
      }
      for (auto& [subject, plays] : plays_) plays.again = play(game, subject);
    });
    in_a_new_process([&](Game& game) {
      for (auto& [subject, plays] : plays_) plays.elsewhere = play(game, subject);
    });
    in_a_new_process([&](Game& game) {
      for (auto& [subject, plays] : plays_) plays.with_a_pause = play(game, subject, 150ms);
      for (auto& [subject, plays] : plays_) {
        const Size half{(subject.size.width + 1) / 2, (subject.size.height + 1) / 2};
        plays.smaller = play(game, {subject.scene, half, subject.entities});
      }
    });
    found_.push_back(
        {"protocol", Health::ok,
         fmt::format("the game answers every request, in {}", counted(plays_.size(), "scene"))});
  }

  void check_greeting() {
    if (info_.debug) {
      found_.push_back({"build", Health::warning, "the game is an unoptimised build",
                        "Measure what players get: have `build` optimise."});
    }
    if (!info_.gpu_sync) {
      found_.push_back({"timing", Health::warning, "frame times leave out the wait for the GPU",
                        "End each frame with glFinish, or its like."});
    }
    for (const auto& [subject, plays] : plays_) {
      if (plays.first.round.framebuffer == subject.size) continue;
      return found_.push_back(
          {"window", Health::warning,
           fmt::format("asked for {}, the game drew at {}", to_string(subject.size),
                       to_string(plays.first.round.framebuffer)),
           "Turn off display scaling, or ask for a size that the window can take."});
    }
  }

  void check_determinism() {
    const std::size_t before = found_.size();
    for (const auto& [subject, plays] : plays_) {
      const auto say = [&, name = subject.scene](Health health, const char* what,
                                                 const char* advice) {
        found_.push_back({"determinism", health, fmt::format("{} {}", name, what), advice});
      };
      if (plays.first.round.state_hash.empty() && plays.first.picture.empty()) {
        say(Health::warning, "gives no state hash and no picture",
            "Give either, so that perfd can show that two builds did the same work.");
      } else if (!plays.elsewhere.did_the_same_as(plays.first)) {
        say(Health::problem, "ends differently in each process",
            "Seed every random generator from `seed`, and use a fixed tick.");
      } else if (!plays.again.did_the_same_as(plays.first)) {
        say(Health::problem, "ends differently after a second setup",
            "Have `setup` reset all state, random generators and timers included.");
      } else if (!plays.with_a_pause.did_the_same_as(plays.first)) {
        say(Health::problem, "ends differently after a pause between requests",
            "Read no real clock, and let no thread advance the game between requests.");
      }
    }
    if (found_.size() == before)
      found_.push_back(
          {"determinism", Health::ok, "every scene ends the same, however it is played"});
  }

  /// A frame that takes as long as a display's refresh, whatever its size, is waiting for one.
  void check_vsync() {
    for (const auto& [subject, plays] : plays_) {
      for (const int hertz : {30, 50, 60, 75, 90, 100, 120, 144, 165, 240}) {
        double furthest = 0;
        for (const Played* played : {&plays.first, &plays.again, &plays.smaller})
          furthest = std::max(furthest, std::abs(played->median_ms() * hertz / 1000 - 1));
        // A limiter that sleeps is less exact than a display, and so could also be chance.
        if (furthest > (hertz <= 60 ? 0.04 : 0.01)) continue;
        return found_.push_back(
            {"vsync", furthest < 0.01 ? Health::problem : Health::warning,
             fmt::format("{} runs at about {} fps in either of two sizes", subject.scene, hertz),
             "Turn off vsync and any frame limit. With Mesa, vblank_mode=0 in the suite's `env` "
             "does; with NVIDIA, __GL_SYNC_TO_VBLANK=0."});
      }
    }
    found_.push_back({"vsync", Health::ok, "no scene keeps time with a display"});
  }

  void check_noise() {
    const bool has_seen_vsync = std::ranges::any_of(found_, [](const Diagnosis& diagnosis) {
      return diagnosis.check == "vsync" && diagnosis.health != Health::ok;
    });
    const LoadMeter load;
    const auto [base, head, round_time] =
        measure_rounds(build_, build_, {build_.config, suite_, {noise_rounds}}, testbed_);
    const std::string busy =
        load.foreign_cores() > 0.5
            ? fmt::format(" Other programs were using {:.1f} cores.", load.foreign_cores())
            : "";
    for (const auto& [kind, message] : find_doubts(base, head, build_.config.budgets, {})) {
      // Other checks have more to say about these.
      if (kind == "not_deterministic" || kind == "no_spare_cores" ||
          (kind == "frame_cap" && has_seen_vsync))
        continue;
      const std::size_t advice = message.find("; ");
      found_.push_back({"measurement", Health::warning, message.substr(0, advice),
                        as_sentence(message.substr(advice + 2))});
    }
    if (build_.config.budgets.empty()) {
      found_.push_back({"budgets", Health::warning, "there are none, so nothing can fail",
                        "Add [[budgets]] to perf.toml, starting with frame_ms.median."});
    }
    for (const Sensitivity& one : perfd::calibrate(base, head, build_.config.budgets)) {
      if (!one.budget) continue;
      const std::string budget =
          fmt::format("{} on {}", one.budget->describe_limit(), one.metric.label());
      if (one.rounds_needed.value_or(SIZE_MAX) <= usual_max_rounds) {
        found_.push_back({"noise", Health::ok,
                          fmt::format("{} is decided in about {}", budget,
                                      format_duration(round_time * *one.rounds_needed))});
        continue;
      }
      found_.push_back(
          {"noise", Health::warning,
           fmt::format("{} would often be inconclusive, in {}", budget, to_string(one.subject)),
           fmt::format("Raise it to {:.0f}%, play more frames, or use a quieter machine.{}",
                       std::ceil(100 * one.tightest.back()), busy)});
    }
  }

  const Build& build_;
  const Suite& suite_;
  const Testbed& testbed_;
  GameInfo info_;
  std::map<Case, Plays> plays_;
  std::vector<Diagnosis> found_;
};

}  // namespace

std::vector<Diagnosis> diagnose(const Build& build, const Suite& suite, const Testbed& testbed) {
  return Diagnostics{build, suite, testbed}.run();
}

}  // namespace perfd::cli
