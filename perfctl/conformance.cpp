#include "perfctl/conformance.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/driver/game.hpp"
#include "perfd/driver/parting.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/stats/statistics.hpp"
#include "perfd/support/collect.hpp"

namespace perfd::cli {
namespace {

constexpr const char* conformance = "conformance";
constexpr int frames_seen = 12;

struct Outcome {
  /// False if the game gives nothing to hold the rule against.
  bool was_tried = true;
  /// How the rule is broken. Empty if it is not.
  std::string breach;
};

const Outcome rule_kept, rule_untried{.was_tried = false};

template <typename... Args>
Outcome rule_broken(fmt::format_string<Args...> how, Args&&... args) {
  return {.breach = fmt::format(how, std::forward<Args>(args)...)};
}

Sighting sighting_of(Game& game) {
  Sighting seen;
  seen.hash = game.capture(&seen.picture).state_hash;
  return seen;
}

Sighting last_sighting_of(Game& game) {
  Sighting seen = sighting_of(game);
  game.quit();
  return seen;
}

/// One case, as it goes when it is asked for in the plainest way, and the rules that are tried
/// against that. Each starts a process of its own.
class Examination {
 public:
  Examination(const Build& build, Case subject, const Settings& settings, const Testbed& testbed)
      : build_{build}, subject_{std::move(subject)}, settings_{settings}, testbed_{testbed} {
    const Clock::time_point started = Clock::now();
    plain_ = play_plainly(subject_);
    patience_ = Seconds{5} + 3 * (Clock::now() - started);
  }

  Outcome times_the_whole_frame() const {
    const double said_ms = median(plain_.round.channels.at("frame_ms"));
    const double wall_ms = median(collect(plain_.clocks, &FrameClocks::wall_ms));
    const double cpu_ms = median(collect(plain_.clocks, &FrameClocks::cpu_ms));
    // Answering a request takes time too, so only a frame that dwarfs that can tell.
    constexpr double answering_ms = 2;
    const double busy_ms = std::min(wall_ms, cpu_ms) - answering_ms;
    if (busy_ms <= 0) return rule_untried;
    const bool is_short = said_ms < busy_ms / 2;
    const bool is_in_us = said_ms > 500 * wall_ms;
    if (!is_short && !is_in_us) return rule_kept;
    return rule_broken("frame_ms is {}, but by perfd's clock a frame takes {} ms",
                       format_number(said_ms), format_number(wall_ms));
  }

  Outcome has_phases_within_the_frame() const {
    const auto& channels = plain_.round.channels;
    double phases_ms = 0;
    for (const std::string_view phase : phases) {
      const auto channel = channels.find(std::string{phase} + "_ms");
      if (channel != channels.end()) phases_ms += mean(channel->second);
    }
    if (phases_ms == 0) return rule_untried;
    const double frame_ms = mean(channels.at("frame_ms"));
    if (phases_ms <= 1.05 * frame_ms + 0.01) return rule_kept;
    return rule_broken("the phases add up to {} ms, in a frame of {} ms", format_number(phases_ms),
                       format_number(frame_ms));
  }

  Outcome captures_without_advancing() const {
    if (plain_.last.is_like(plain_.last_again)) return moves() ? rule_kept : rule_untried;
    return rule_broken("two captures with no step between them differ");
  }

  Outcome hashes_what_moves() const {
    const Sighting &first = plain_.first, &last = plain_.last;
    if (last.hash.empty() || first.picture == last.picture) return rule_untried;
    if (first.hash != last.hash) return rule_kept;
    return rule_broken("the picture changes in {} frames, and the state hash does not",
                       frames_seen);
  }

  Outcome takes_entities() const {
    if (subject_.entities.value_or(0) < 2 || !moves()) return rule_untried;
    // Fewer, since more may be past what the game can take.
    const Plain lighter = play_plainly({subject_.scene, subject_.size, *subject_.entities / 2});
    const auto quickest_ms = [](const Plain& plain) {
      return std::ranges::min(plain.round.channels.at("frame_ms"));
    };
    if (!lighter.last.is_like(plain_.last) || quickest_ms(lighter) < 0.75 * quickest_ms(plain_))
      return rule_kept;
    return rule_broken("it ends the same with {} entities as with {}", *subject_.entities / 2,
                       *subject_.entities);
  }

  Outcome plays_any_number_of_frames() const {
    if (!moves()) return rule_untried;
    Game game = start();
    game.set_up(subject_);
    game.warm_up(1 + frames_seen);
    if (last_sighting_of(game).is_like(plain_.last)) return rule_kept;
    return rule_broken(
        "one step of {0} frames ends otherwise than {0} steps of one, with a capture among them",
        1 + frames_seen);
  }

  Outcome profiles_without_changing_the_game() const {
    if (plain_.profiles.empty() || !moves()) return rule_untried;
    for (const Resource resource : plain_.profiles) {
      Game game = start();
      game.set_up(subject_);
      game.warm_up(1);
      for (int frame = 0; frame < frames_seen; ++frame) game.ask_for_stacks(resource);
      if (!last_sighting_of(game).is_like(plain_.last))
        return rule_broken("frames that are profiled end otherwise than frames that are not");
    }
    return rule_kept;
  }

  Outcome ignores_unknown_fields() const {
    const auto from_the_future = [](const std::string& text) {
      Json request = parse_json(text);
      request["added_later"] = {{"list", {1.5, "two", nullptr}}, {"flag", true}};
      return to_text(request);
    };
    Game game = start();
    protocol::read_setup_reply(
        game.exchange(from_the_future(protocol::setup_request(subject_, settings_))));
    protocol::read_step_reply(game.exchange(from_the_future(protocol::step_request(1))), 1);
    game.quit();
    return rule_kept;
  }

  Outcome exits_when_its_input_ends() const {
    Game game = start();
    game.set_up(subject_);
    game.hang_up();
    return rule_kept;
  }

 private:
  struct Plain {
    Round round;
    std::vector<FrameClocks> clocks;
    Sighting first, last, last_again;
    std::vector<Resource> profiles;
  };

  /// A hash and a picture that stand still, or are missing, would let any adapter pass.
  bool moves() const { return !plain_.first.is_like(plain_.last); }

  Game start() const { return {build_, settings_, testbed_, {.patience = patience_}}; }

  Plain play_plainly(const Case& subject) const {
    Game game = start();
    game.set_up(subject);
    game.warm_up(1);
    Plain plain{.first = sighting_of(game)};
    for (const Resource resource : {Resource::time, Resource::allocated_kb}) {
      if (game.gives_stacks_for(resource)) plain.profiles.push_back(resource);
    }
    game.begin_recording();
    game.record(frames_seen);
    plain.round = game.finish_case(&plain.last.picture);
    plain.last.hash = plain.round.state_hash;
    plain.clocks = {game.clocks().begin(), game.clocks().end()};
    plain.last_again = last_sighting_of(game);
    return plain;
  }

  const Build& build_;
  Case subject_;
  const Settings& settings_;
  const Testbed& testbed_;
  Seconds patience_ = Seconds::max();
  Plain plain_;
};

struct Rule {
  enum Tried { in_each_scene, once, once_if_it_repeats };

  Outcome (Examination::*attempt)() const;
  Tried tried;
  Health health;
  const char* advice;
};

const std::array rules{
    Rule{&Examination::captures_without_advancing, Rule::in_each_scene, Health::problem,
         "Have `capture` change nothing. It may redraw, but not advance."},
    Rule{&Examination::times_the_whole_frame, Rule::in_each_scene, Health::problem,
         "Report milliseconds, from the start of the tick until the GPU has finished."},
    Rule{&Examination::has_phases_within_the_frame, Rule::in_each_scene, Health::warning,
         "Have update_ms, draw_ms and present_ms be parts of frame_ms that do not overlap."},
    Rule{&Examination::hashes_what_moves, Rule::in_each_scene, Health::warning,
         "Hash what the scene simulates, or the hash cannot show that two builds differ."},
    Rule{&Examination::takes_entities, Rule::in_each_scene, Health::warning,
         "Have `setup` use `entities`, and the hash cover them, or do not call it a ladder."},
    Rule{&Examination::plays_any_number_of_frames, Rule::once_if_it_repeats, Health::problem,
         "Play one tick for each frame of a `step`, and none for any other request."},
    Rule{&Examination::profiles_without_changing_the_game, Rule::once_if_it_repeats,
         Health::problem, "Have `profile` play exactly one frame, as `step` does."},
    Rule{&Examination::ignores_unknown_fields, Rule::once, Health::warning,
         "Ignore the fields of a request that you do not know: a later perfd may add some."},
    Rule{&Examination::exits_when_its_input_ends, Rule::once, Health::warning,
         "Treat the end of the input as `quit`, and exit with status 0."}};

Outcome outcome_of(const Rule& rule, const Examination& examination) {
  try {
    return (examination.*rule.attempt)();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    return {.breach = error.what()};
  }
}

}  // namespace

std::vector<Diagnosis> check_conformance(const Build& build, std::span<const Case> cases,
                                         const Settings& settings, bool repeats,
                                         const Testbed& testbed) {
  std::vector<Diagnosis> found;
  std::set<const Rule*> tried, broken;
  for (const Case& subject : cases) {
    testbed.monitor.report({"checking the adapter", to_string(subject)});
    const Examination examination{build, subject, settings, testbed};
    for (const Rule& rule : rules) {
      if (broken.contains(&rule) || (rule.tried == Rule::once_if_it_repeats && !repeats)) continue;
      if (tried.contains(&rule) && rule.tried != Rule::in_each_scene) continue;
      const auto [was_tried, breach] = outcome_of(rule, examination);
      if (was_tried) tried.insert(&rule);
      if (breach.empty()) continue;
      broken.insert(&rule);
      found.push_back(
          {conformance, rule.health, fmt::format("in {}, {}", subject.scene, breach), rule.advice});
    }
  }
  if (found.empty()) {
    found.push_back({conformance, Health::ok,
                     fmt::format("the adapter keeps each rule that this game can show: {} of {}",
                                 tried.size(), rules.size())});
  }
  return found;
}

}  // namespace perfd::cli
