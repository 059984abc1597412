#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "perfd/model/alert.hpp"

namespace perfd {

enum class JobKind {
  /// Adds the head to the history.
  measure,
  /// Judges the head against the base.
  compare,
  /// Compares and, if the head is at fault, finds the culprits.
  investigate,
  /// Compares, to see whether the head has fixed an alert.
  verify
};
constexpr auto spellings_of(JobKind) {
  return std::array{"measure", "compare", "investigate", "verify"};
}

/// A job is `skipped` when perfd no longer needs it.
enum class JobState { queued, running, done, failed, cancelled, skipped };
constexpr auto spellings_of(JobState) {
  return std::array{"queued", "running", "done", "failed", "cancelled", "skipped"};
}

/// What an investigation or a verification has established.
enum class Answer {
  /// It failed, or left something undecided.
  none,
  /// The head is fine.
  clear,
  /// The head is at fault, and all of that is accounted for.
  found
};
constexpr auto spellings_of(Answer) {
  return std::array{"none", "clear", "found"};
}

/// Higher goes first. An investigation outranks new commits, or a busy branch would starve it.
namespace priority {
constexpr int idle = -50, backfill = 0, confirmation = 5, tip = 10, investigation = 20,
              by_hand = 30;
/// Added for any branch but the main one, which puts all its work after the main one's backfill.
constexpr int other_branch = -25;
}  // namespace priority

/// What an investigation looks for.
struct Inquiry {
  AlertKind kind = AlertKind::regression;
  /// Those that need a verdict, since the history has cleared the rest. Empty means all.
  std::vector<CheckKey> checks;
  /// For creep: the steps that may have added most to the first of those, which is the worst.
  std::vector<Span> candidates;

  bool asks_about(const CheckKey& check) const {
    return checks.empty() || std::ranges::count(checks, check) > 0;
  }
};

struct JobRequest {
  std::string project, suite;
  JobKind kind = JobKind::measure;
  /// `base` is empty for `measure`, and `branch` if the commit is on none.
  std::string branch, base, head;
  int priority = priority::backfill;
  /// Of equal priorities, the newer commit goes first, and then the older job.
  Position position = 0;
  /// 0 means the project's.
  int time_limit_s = 0;
  /// A token's name, or empty for perfd itself.
  std::string requested_by;
  /// The one to verify, or the first that it raised.
  Id alert = 0;
  /// Empty for the server's own machine.
  std::string machine_class;
  Inquiry inquiry;

  /// Whether it asks the same of the same base, whatever the head.
  bool is_akin_to(const JobRequest& other) const {
    return kind == other.kind && base == other.base && inquiry.kind == other.inquiry.kind &&
           (kind != JobKind::verify || alert == other.alert);
  }
  bool is_same_as(const JobRequest& other) const { return head == other.head && is_akin_to(other); }
};

struct Job : JobRequest {
  Id id = 0;
  JobState state = JobState::queued;
  /// How often its worker has died.
  int crashes = 0;
  Timestamp created_at = 0, started_at = 0, finished_at = 0;
  std::string error;
  Id run = 0, comparison = 0;
  /// The comparison's.
  std::string verdict;
  Answer answer = Answer::none;
  /// While it runs in the lab: the one worker whose reports count.
  std::string worker;
  /// While Nomad has it.
  std::string nomad_job;

  bool has_ended() const { return state != JobState::queued && state != JobState::running; }
};

}  // namespace perfd
