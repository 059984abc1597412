#include "perfctl/diagnostics.hpp"

#include <algorithm>
#include <cmath>

#include "perfctl/conformance.hpp"
#include "perfctl/determinism_check.hpp"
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

constexpr int frames_tried = 20;
constexpr std::size_t noise_rounds = 6;

std::string as_sentence(std::string clause) {
  clause.front() = static_cast<char>(std::toupper(clause.front()));
  return clause + '.';
}

/// Of one scene's lightest case.
struct Tried {
  Size framebuffer;
  /// Of each play. For an adapter there are three, the last in a window of half the size.
  std::vector<double> medians_ms;
};

class Diagnostics {
 public:
  Diagnostics(const Build& build, const Suite& suite, const Checkup& checkup,
              const Testbed& testbed)
      : build_{build}, suite_{suite}, checkup_{checkup}, testbed_{testbed} {}

  std::vector<Diagnosis> run() {
    const char* to_run = build_.config.wrap
                             ? "Mend `run` in perf.toml, or the scene's table there."
                             : "Mend `run` in perf.toml, or the game's side of the protocol.";
    const bool has_finished = attempt("build", "Mend `build` in perf.toml.",
                                      [&] { run_build(build_, testbed_.monitor); }) &&
                              attempt("protocol", to_run, [&] { check_protocol(); }) &&
                              attempt("determinism", "Mend the game, or have it play fewer frames.",
                                      [&] { check_repeats(); }) &&
                              attempt("conformance", to_run, [&] { check_adapter(); }) &&
                              attempt("noise", "Mend the game, or narrow the suite.", [&] {
                                check_vsync();
                                check_noise();
                              });
    if (checkup_.only.empty()) return found_;
    if (!has_finished) return {found_.back()};
    std::erase_if(found_, [&](const Diagnosis& one) { return one.check != checkup_.only; });
    if (found_.empty()) found_.push_back({checkup_.only, Health::ok, "nothing is amiss"});
    return found_;
  }

 private:
  bool wants(std::initializer_list<std::string_view> checks) const {
    return checkup_.only.empty() || std::ranges::count(checks, checkup_.only) > 0;
  }

  bool is_unwell(std::string_view check) const {
    return std::ranges::any_of(found_, [&](const Diagnosis& one) {
      return one.check == check && one.health != Health::ok;
    });
  }

  bool attempt(const char* check, const char* advice, const std::function<void()>& work) {
    try {
      work();
      return true;
    } catch (const Error& error) {
      found_.push_back({check, Health::problem, error.what(), advice});
      return false;
    }
  }

  void check_protocol() {
    Game game{build_, suite_.settings, testbed_};
    info_ = game.info();
    suite_.require_scenes(info_.scenes);
    build_.config.require_budgets_match(info_.scenes);
    for (const Case& subject : suite_.cases(info_.scenes)) {
      if (lightest_.empty() || lightest_.back().scene != subject.scene)
        lightest_.push_back(subject);
    }
    if (wants({"protocol", "window", "vsync"})) {
      for (const Case& subject : lightest_) tried_[subject] = try_case(game, subject);
    }
    game.quit();
    found_.push_back({"protocol", Health::ok,
                      fmt::format("{}, in {}",
                                  build_.config.wrap ? "the wrapper steps the game"
                                                     : "the game answers every request",
                                  counted(lightest_.size(), "scene"))});
    check_greeting();
    check_window();
  }

  void check_repeats() {
    if (!wants({"determinism", "conformance"})) return;
    Settings settings = suite_.settings;
    if (checkup_.frames > 0) settings.frames = checkup_.frames;
    std::ranges::move(check_determinism(build_, lightest_, settings, testbed_),
                      std::back_inserter(found_));
  }

  void check_adapter() {
    if (!wants({"conformance"}) || build_.config.wrap) return;
    std::ranges::move(
        check_conformance(build_, lightest_, suite_.settings, !is_unwell("determinism"), testbed_),
        std::back_inserter(found_));
  }

  Tried try_case(Game& game, const Case& subject) const {
    testbed_.monitor.report({"trying the scenes", to_string(subject)});
    std::vector<Size> sizes{subject.size};
    if (!build_.config.wrap)
      sizes = {subject.size,
               subject.size,
               {(subject.size.width + 1) / 2, (subject.size.height + 1) / 2}};
    Tried tried;
    for (const Size size : sizes) {
      game.set_up({subject.scene, size, subject.entities});
      game.warm_up(suite_.settings.warmup_frames);
      game.begin_recording();
      game.record(frames_tried);
      std::string picture;
      const Round round = game.finish_case(tried.medians_ms.empty() ? &picture : nullptr);
      if (tried.medians_ms.empty()) tried.framebuffer = round.framebuffer;
      tried.medians_ms.push_back(median(round.channels.at("frame_ms")));
    }
    return tried;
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
  }

  void check_window() {
    for (const auto& [subject, tried] : tried_) {
      if (tried.framebuffer == subject.size) continue;
      if (build_.config.wrap) {
        return found_.push_back(
            {"window", Health::ok, "the game keeps its own size, " + to_string(tried.framebuffer)});
      }
      return found_.push_back(
          {"window", Health::warning,
           fmt::format("asked for {}, the game drew at {}", to_string(subject.size),
                       to_string(tried.framebuffer)),
           "Turn off display scaling, or ask for a size that the window can take."});
    }
  }

  /// A frame that takes as long as a display's refresh, whatever its size, is waiting for one.
  void check_vsync() {
    if (build_.config.wrap)
      return found_.push_back({"vsync", Health::ok, "the wrapper turns it off, and skips sleeps"});
    for (const auto& [subject, tried] : tried_) {
      for (const int hertz : {30, 50, 60, 75, 90, 100, 120, 144, 165, 240}) {
        double furthest = 0;
        for (const double median_ms : tried.medians_ms)
          furthest = std::max(furthest, std::abs(median_ms * hertz / 1000 - 1));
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
    if (!wants({"measurement", "budgets", "noise"})) return;
    const LoadMeter load;
    const auto [base, head, round_time] =
        measure_rounds(build_, build_, {build_.config, suite_, {noise_rounds}}, testbed_);
    const std::string busy =
        load.foreign_cores() > 0.5
            ? fmt::format(" Other programs were using {:.1f} cores.", load.foreign_cores())
            : "";
    for (const auto& [kind, message] : find_doubts(base, head, build_.config.budgets, {})) {
      // Other checks have more to say about these.
      if (kind == "no_spare_cores" || (kind == "frame_cap" && is_unwell("vsync")) ||
          (kind == "not_deterministic" && is_unwell("determinism")))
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
  const Checkup& checkup_;
  const Testbed& testbed_;
  GameInfo info_;
  /// Of each scene.
  std::vector<Case> lightest_;
  std::map<Case, Tried> tried_;
  std::vector<Diagnosis> found_;
};

}  // namespace

std::vector<Diagnosis> diagnose(const Build& build, const Suite& suite, const Checkup& checkup,
                                const Testbed& testbed) {
  return Diagnostics{build, suite, checkup, testbed}.run();
}

}  // namespace perfd::cli
