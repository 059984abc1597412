#include "perfd/driver/profiling.hpp"

#include <algorithm>

#include "perfd/driver/sampled_rounds.hpp"
#include "perfd/driver/shared_helpers.hpp"
#include "perfd/explain/profile/functions.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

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
    with_shared_helpers(job.head, job.plan.suite, testbed, [&] {
      if (question.pace != Pace::one_core) return rounds.play();
      const std::unique_ptr<CoreClaim> claim = testbed.launcher.claim_core();
      claim->run_on(claim->cores(1).front(), [&] { rounds.play(); });
    });
  } catch (const Cancelled&) {
    if (testbed.monitor.stop.stop_requested()) throw;
  } catch (const Error&) {
    // Whole rounds are no worse for what went wrong after them.
    if (rounds.sampling().frames.empty() || rounds.sampling().frames.back().round < 2) throw;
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
    std::erase_if(profile.functions,
                  [](const FunctionChange& one) { return one.function.name.starts_with('['); });
    if (profile.functions.empty()) {
      profile.notes.clear();
      profile.explained.reset();
    }
    profile.notes.push_back(advice);
  }
  profile.time = Clock::now() - started;
  return profile;
}

std::optional<Profile> profile_failure(std::span<const Change> changes, ProfileJob job,
                                       const Testbed& testbed) {
  const Change* failure = failure_to_profile(changes);
  if (failure == nullptr) return std::nullopt;
  if (!failure->base) job.base = nullptr;
  ProfileQuestion question = question_about(*failure);
  Plan plan = job.plan;
  if (const auto& work = failure->other_work) {
    plan.suite.settings.frames = work->frames_before;
    if (question.growth) question.growth = work->delta_before;
  }
  try {
    return take_profile({job.base, job.head, plan, job.compare_sources, job.time_limit}, question,
                        testbed);
  } catch (const Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    return Profile{.subject = question.subject,
                   .metric = question.metric,
                   .resource = question.resource().value(),
                   .notes = {"not profiled: " + first_line(error.what(), 400)}};
  }
}

}  // namespace perfd
