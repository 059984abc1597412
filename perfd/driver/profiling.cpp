#include "perfd/driver/profiling.hpp"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <ranges>
#include <thread>

#include "perfd/driver/sampled_game.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_sampled_rounds = 64;
constexpr std::size_t most_samples = 2'000'000;

/// A stop token that follows another, and also stops by itself at a deadline.
class TimeLimit {
 public:
  TimeLimit(const std::stop_token& outer, Clock::time_point deadline)
      : follower_{outer, [this] { source_.request_stop(); }},
        timer_{[this, deadline](const std::stop_token& ended) {
          std::mutex unshared;
          std::unique_lock lock{unshared};
          std::condition_variable_any{}.wait_until(lock, ended, deadline, [] { return false; });
          source_.request_stop();
        }} {}

  std::stop_token token() const { return source_.get_token(); }

 private:
  std::stop_source source_;
  std::stop_callback<std::function<void()>> follower_;
  std::jthread timer_;
};

/// Plays one case of one build or two, in lockstep, and keeps their samples.
class SampledRounds {
 public:
  SampledRounds(const ProfileJob& job, const ProfileQuestion& question, const Testbed& testbed)
      : job_{job},
        question_{question},
        // Leaves time to stop the games, and to work out the answer.
        last_frame_by_{deadline_in(0.9 * job.time_limit)},
        limit_{testbed.monitor.stop, deadline_in(0.93 * job.time_limit)},
        testbed_{testbed.launcher, {testbed.monitor.report, limit_.token()}} {
    for (const Build* build : {job.base, &job.head}) {
      if (build == nullptr) continue;
      builds_.push_back(
          {*build, sampling_.table, testbed.launcher.profiler_for(*build, sampling_.table)});
    }
  }

  const Sampling& sampling() const { return sampling_; }

  std::string advice() const {
    for (const SampledBuild& one : std::views::reverse(builds_)) {
      if (std::string text = one.profiler->advice(); !one.gives_stacks && !text.empty())
        return text;
    }
    return "";
  }

  bool has_named_the_game() const {
    return std::ranges::count(sampling_.table.frames(), CodeKind::game, &StackFrame::kind) > 0;
  }

  /// Throws Cancelled at the time limit.
  void play() {
    for (std::size_t next_look = 2; round_ < most_sampled_rounds && has_room();) {
      testbed_.monitor.report({"profiling " + to_string(question_.subject)});
      play_round();
      ++round_;
      if (sampling_.frames.empty() || (!has_named_the_game() && !advice().empty())) return;
      if (round_ < next_look) continue;
      if (job_.base != nullptr && is_answered(sampling_, question_)) return;
      next_look += next_look / 2;
    }
  }

 private:
  bool has_room() const { return Clock::now() < last_frame_by_ && samples_ < most_samples; }

  void play_round() {
    std::vector<SampledBuild*> order;
    for (SampledBuild& build : builds_) order.push_back(&build);
    if (round_ % 2 == 1) std::ranges::reverse(order);
    std::deque<SampledGame> games;
    try {
      for (SampledBuild* build : order) {
        if (!plays_apart_) games.emplace_back(*build, question_, job_.plan, testbed_);
      }
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      // It may be one of those games that run only once on a machine.
      if (games.empty() || round_ > 0) throw;
      games.clear();
      plays_apart_ = true;
    }
    if (!plays_apart_)
      return play_frames(games, order, [&](auto frame) { keep(std::move(frame)); });

    std::deque<SampledFrame> first;
    games.emplace_back(*order.front(), question_, job_.plan, testbed_);
    play_frames(games, std::span{order}.first(1), [&](auto frame) { first.push_back(frame); });
    games.clear();
    games.emplace_back(*order.back(), question_, job_.plan, testbed_);
    play_frames(games, std::span{order}.last(1), [&](SampledFrame frame) {
      side_of(frame, order.front()) = side_of(first.at(frame.index), order.front());
      keep(std::move(frame));
    });
  }

  void play_frames(std::deque<SampledGame>& games, std::span<SampledBuild*> builds,
                   const std::function<void(SampledFrame)>& take) {
    const Settings& settings = job_.plan.suite.settings;
    for (int left = settings.warmup_frames; left > 0; left -= 2) {
      for (SampledGame& game : games) game.warm_up(std::min(left, 2));
    }
    for (SampledGame& game : games) game.begin_sampling();
    for (int index = 0; index < settings.frames && has_room(); ++index) {
      SampledFrame frame{round_, static_cast<std::size_t>(index)};
      for (std::size_t side = 0; side < games.size(); ++side)
        side_of(frame, builds[side]) = games[side].play_frame();
      take(std::move(frame));
    }
    for (SampledGame& game : games) game.quit();
  }

  std::vector<StackSample>& side_of(SampledFrame& frame, const SampledBuild* build) const {
    return build == &builds_.back() ? frame.head : frame.base;
  }

  void keep(SampledFrame frame) {
    samples_ += frame.base.size() + frame.head.size();
    sampling_.frames.push_back(std::move(frame));
  }

  const ProfileJob& job_;
  const ProfileQuestion& question_;
  Clock::time_point last_frame_by_;
  TimeLimit limit_;
  Testbed testbed_;
  Sampling sampling_;
  /// The base first.
  std::deque<SampledBuild> builds_;
  bool plays_apart_ = job_.base != nullptr && job_.plan.rule.whole_rounds;
  std::size_t round_ = 0, samples_ = 0;
};

std::set<std::string> files_in(const StackTable& table) {
  std::set<std::string> files;
  for (const StackFrame& frame : table.frames()) {
    if (frame.function.is_in_repository()) files.insert(frame.function.file);
  }
  return files;
}

}  // namespace

Seconds time_to_profile(Seconds verdict_time) {
  return std::clamp(verdict_time, Seconds{10}, Seconds{120});
}

Profile take_profile(const ProfileJob& job, const ProfileQuestion& question,
                     const Testbed& testbed) {
  const Clock::time_point started = Clock::now();
  SampledRounds rounds{job, question, testbed};
  try {
    if (question.pace == Pace::one_core) {
      const std::unique_ptr<CoreClaim> claim = testbed.launcher.claim_core();
      claim->run_on(claim->cores(1).front(), [&] { rounds.play(); });
    } else {
      rounds.play();
    }
  } catch (const Cancelled&) {
    if (testbed.monitor.stop.stop_requested()) throw;
  }
  const Sampling& sampling = rounds.sampling();
  if (sampling.frames.empty()) {
    throw Error{"no frame was reached in {:.0f} s; `perfctl profile --time-limit` can wait longer",
                job.time_limit.count()};
  }

  const bool paired = job.base != nullptr;
  const SourceEdits edits =
      paired ? job.compare_sources(*job.base, job.head, files_in(sampling.table)) : SourceEdits{};
  Profile profile = analyse(sampling, question, paired, edits);
  if (const std::string advice = rounds.advice(); !advice.empty()) {
    // To be told that the program itself has grown is no news.
    if (!rounds.has_named_the_game()) {
      profile.functions.clear();
      profile.notes.clear();
      profile.explained.reset();
    }
    profile.notes.push_back(advice);
  }
  profile.time = Clock::now() - started;
  return profile;
}

void profile_failure(Comparison& comparison, ProfileJob job, const Testbed& testbed) {
  const Change* failure = failure_to_profile(comparison.changes);
  if (failure == nullptr) return;
  if (!failure->base) job.base = nullptr;
  const ProfileQuestion question = question_about(*failure);
  Profile profile{question.subject, question.metric, question.resource().value()};
  try {
    profile = take_profile(job, question, testbed);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    profile.notes = {"not profiled: " + first_line(error.what(), 400)};
  }
  attach(std::move(profile), comparison);
}

}  // namespace perfd
