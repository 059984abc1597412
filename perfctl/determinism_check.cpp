#include "perfctl/determinism_check.hpp"

#include <algorithm>
#include <climits>
#include <ranges>

#include <fmt/format.h>

#include "perfctl/image_files.hpp"
#include "perfd/driver/parting.hpp"
#include "perfd/model/picture.hpp"
#include "perfd/support/text.hpp"

namespace perfd::cli {
namespace {

constexpr const char* determinism = "determinism";

struct Triggered {
  Trigger trigger;
  PartedPlays plays;
};

/// For each frame: a player's 1/60 s, but in all at least a second, and not many for all the cases.
Seconds pause_for(int frames, std::size_t cases) {
  const double most_s = std::max(10.0 / cases, 1.0);
  return Seconds{std::clamp(frames / 60.0, 1.0, most_s) / frames};
}

/// Takes apart what made the plays part, by trying each difference between them alone.
Triggered find_trigger(const PartingFinder& finder, const Playthrough& tried, PartedPlays found) {
  const auto frame_of = [](const auto& parted) { return parted ? parted->frame() : INT_MAX; };
  const Playthrough plain{tried.build}, paused{tried.build, tried.pause};
  std::optional<PartedPlays> anew = finder.find(plain);
  if (frame_of(anew) <= found.frame()) return {Trigger::new_process, *anew};

  // What ends in real time parts plain plays too, but a paused one gets there in fewer frames.
  // So may a race, once.
  const std::optional<PartedPlays> slow = tried.is_second_setup ? finder.find(paused) : found;
  if (frame_of(slow) < frame_of(anew)) {
    const int latest = std::max(slow->frame(), frame_of(finder.find(paused)));
    if (!anew || latest < anew->frame()) {
      if (auto again = finder.find(plain); frame_of(again) < frame_of(anew)) anew = again;
    }
    if (latest < frame_of(anew)) return {Trigger::real_time, *slow};
  }
  if (anew) return {Trigger::new_process, *anew};
  if (tried.is_second_setup) {
    if (auto reused = finder.find({.build = tried.build, .is_second_setup = true}))
      return {Trigger::second_setup, *reused};
  }
  return {Trigger::chance, std::move(found)};
}

/// Each once, the latest first.
std::vector<protocol::Touch> touches_of(const PartedPlays& plays) {
  std::vector<protocol::Touch> touches = plays.other.touched;
  std::ranges::copy(plays.reference.touched, std::back_inserter(touches));
  std::ranges::stable_sort(touches, std::greater{}, &protocol::Touch::frame);
  std::set<std::string> said;
  std::erase_if(touches, [&](const auto& touch) { return !said.insert(touch.what).second; });
  return touches;
}

/// What is read in one frame may be drawn a few later.
bool is_just_before(const protocol::Touch& touch, int frame) {
  return touch.frame >= frame - 3;
}

std::string describe_touches(const Diagnosis::Evidence& evidence) {
  constexpr std::size_t most_shown = 5;
  std::string recent, earlier;
  for (const protocol::Touch& touch : evidence.touched | std::views::take(most_shown)) {
    (is_just_before(touch, evidence.first_frame) ? recent : earlier) +=
        fmt::format("\n  frame {}: {}", touch.frame, first_line(touch.what, 300));
  }
  std::string text =
      recent.empty()
          ? "\nNothing that the wrapper sees touched the real world just before. It cannot see "
            "rdtsc,\nraw system calls, the use of addresses, or a race between threads."
          : "\nIn that frame or just before, the game touched the real world:" + recent;
  if (!earlier.empty()) text += "\nWhat it did earlier may show only now:" + earlier;
  return text;
}

const char* symptom_of(Trigger trigger) {
  constexpr std::array symptoms{"goes another way in each process",
                                "depends on real time, and goes another way after a pause",
                                "goes another way after a second setup",
                                "goes another way now and then"};
  return symptoms.at(static_cast<std::size_t>(trigger));
}

const char* advice_for(Trigger trigger, bool is_wrapped) {
  if (is_wrapped) {
    return "Turn off what causes it, with the scene's `args` or the suite's `env`, or measure "
           "earlier frames.\nAs it is, the game can be measured, but verdicts are less exact.";
  }
  constexpr std::array advice{
      "Seed every random generator from `seed`, use a fixed tick, and let no order depend on "
      "addresses.",
      "Count frames in place of reading a clock, ask no sound or video whether it has ended,\nand "
      "let no thread advance the game between requests.",
      "Have `setup` reset all state, random generators and timers included.",
      "Look for a race between threads, or memory that is read before it is written."};
  return advice.at(static_cast<std::size_t>(trigger));
}

bool is_blank(const std::string& png) {
  if (png.empty()) return false;
  const std::vector<std::uint8_t> rgb = Picture::decode(png).rgb;
  return std::equal(rgb.begin() + 3, rgb.end(), rgb.begin());
}

class DeterminismCheck {
 public:
  DeterminismCheck(const Build& build, std::span<const Case> cases, const Settings& settings,
                   const Testbed& testbed)
      : build_{build}, cases_{cases}, settings_{settings}, testbed_{testbed} {}

  std::vector<Diagnosis> run() {
    for (const Case& subject : cases_) check(subject);
    if (found_.empty()) {
      found_.push_back(
          {determinism, Health::ok, "every scene gives the same frames, however it is played"});
    }
    std::ranges::move(still_pictures_, std::back_inserter(found_));
    return found_;
  }

 private:
  void check(const Case& subject) {
    testbed_.monitor.report({"checking determinism", to_string(subject)});
    const PartingFinder finder{build_, subject, settings_, testbed_};
    if (const Sighting& last = finder.reference().back();
        last.hash.empty() && last.picture.empty()) {
      return found_.push_back(
          {determinism, Health::warning, subject.scene + " gives no state hash and no picture",
           "Give either, so that perfd can show that two builds did the same work."});
    }
    if (build_.config.wrap) check_for_motion(finder, subject);

    // With all that may differ at once, since most games pass.
    const Playthrough unlike{build_, pause_for(finder.last_frame(), cases_.size()),
                             !build_.config.wrap};
    std::optional<PartedPlays> parted = finder.find(unlike);
    if (!parted) return;
    const bool passes = parted->frame() < finder.measured_from() &&
                        !finder.find(unlike, PartingFinder::Passing::is_forgiven);
    auto [trigger, plays] = find_trigger(finder, unlike, std::move(*parted));
    finder.complete(plays);
    found_.push_back(describe(finder, evidence_of(subject, trigger, plays), plays, passes));
  }

  /// A still picture repeats, whatever goes on behind it.
  void check_for_motion(const PartingFinder& finder, const Case& subject) {
    const Sighting& last = finder.reference().back();
    const bool moves = std::ranges::any_of(finder.reference(), [&](const Sighting& one) {
      return one.frame >= finder.measured_from() - 1 && !one.is_like(last);
    });
    if (moves) return;
    still_pictures_.push_back(
        {determinism, Health::warning,
         fmt::format("{}'s picture {} in frames {} to {}, so this is probably a menu",
                     subject.scene, is_blank(last.picture) ? "is blank" : "never changes",
                     finder.measured_from(), finder.last_frame()),
         "Get into play with `perfctl record`, or with the scene's `args` and `skip_frames`."});
  }

  Diagnosis::Evidence evidence_of(const Case& subject, Trigger trigger, const PartedPlays& plays) {
    Diagnosis::Evidence evidence{subject, trigger, plays.frame(), touches_of(plays)};
    if (plays.reference.picture.empty() || plays.other.picture.empty()) return evidence;
    constexpr std::array suffixes{"-first.png", "-second.png", "-difference.png"};
    const std::string stem = usual_image_folder() / ("doctor-" + file_name_of(subject, files_));
    write_image_files(stem, suffixes, plays.reference.picture, plays.other.picture);
    for (const char* suffix : suffixes) evidence.images.push_back(stem + suffix);
    return evidence;
  }

  Diagnosis describe(const PartingFinder& finder, Diagnosis::Evidence evidence,
                     const PartedPlays& plays, bool passes) const {
    const bool is_wrapped = build_.config.wrap;
    std::string found = fmt::format(
        "{} {}: two plays part {}\nFrames {} to {} are measured{}.", evidence.subject.scene,
        symptom_of(evidence.trigger),
        plays.is_exact()
            ? fmt::format("at frame {}", plays.frame())
            : fmt::format("between frames {} and {}", plays.last_alike + 1, plays.frame()),
        finder.measured_from(), finder.last_frame(), passes ? ", and those are the same" : "");
    if (is_wrapped) found += describe_touches(evidence);
    const char* advice = passes ? "That is harmless, unless the difference can return later."
                                : advice_for(evidence.trigger, is_wrapped);
    return {determinism, passes ? Health::warning : Health::problem, std::move(found), advice,
            std::move(evidence)};
  }

  const Build& build_;
  std::span<const Case> cases_;
  const Settings& settings_;
  const Testbed& testbed_;
  std::set<std::string> files_;
  std::vector<Diagnosis> found_, still_pictures_;
};

}  // namespace

std::vector<Diagnosis> check_determinism(const Build& build, std::span<const Case> cases,
                                         const Settings& settings, const Testbed& testbed) {
  return DeterminismCheck{build, cases, settings, testbed}.run();
}

}  // namespace perfd::cli
