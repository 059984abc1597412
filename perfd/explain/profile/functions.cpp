#include "perfd/explain/profile/functions.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "perfd/explain/profile/call_tree.hpp"
#include "perfd/explain/profile/self_cost.hpp"
#include "perfd/explain/profile/suspects.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_functions = 10;
constexpr std::size_t most_touched = 3;

/// By the first line of each that was edited.
using TouchedFunctions = std::map<FunctionId, int>;

TouchedFunctions find_touched(std::span<const SampledFrame> frames, const SourceEdits& edits) {
  // Only the head's lines are those of the edited files.
  std::set<const Stack*> stacks;
  for (const SampledFrame& frame : frames) {
    for (const StackSample& sample : frame.head) stacks.insert(sample.stack);
  }
  TouchedFunctions touched;
  std::set<std::pair<FunctionId, int>> seen;
  for (const Stack* stack : stacks) {
    for (const StackFrame* frame : *stack) {
      const auto edit = edits.files.find(frame->function.file);
      if (edit == edits.files.end() || !seen.emplace(frame->function, frame->first_line).second)
        continue;
      if (const int line = edit->second.first_edit_in(*frame); line > 0)
        touched.emplace(frame->function, line);
    }
  }
  return touched;
}

template <typename Key>
std::pair<Key, double> largest_of(const std::map<Key, double>& amounts) {
  if (amounts.empty()) return {};
  return *std::ranges::max_element(amounts, {}, [](const auto& entry) { return entry.second; });
}

/// Says where in the function the change is, and how the game comes to be there.
FunctionChange locate(FunctionChange change, const SelfCost& cost, const SourceEdits& edits,
                      const TouchedFunctions& touched) {
  const auto edit = edits.files.find(change.function.file);
  const double direction = change.delta < 0 ? -1 : 1;
  std::map<int, double> by_line;
  std::map<std::string, double> by_callee;
  std::map<std::pair<std::string, std::string>, double> by_callers;
  for (const auto& [stack, amounts] : cost.by_stack) {
    const auto [base, head] = amounts;
    const std::size_t owner = owner_of(*stack);
    const int line = stack->at(owner)->line;
    if (head > 0) by_line[line] += direction * head;
    if (base > 0)
      by_line[edit != edits.files.end() ? edit->second.line_in_head(line) : line] -=
          direction * base;

    const std::size_t callee =
        stack->back()->kind == CodeKind::wait ? stack->size() - 1 : owner + 1;
    by_callee[callee < stack->size() ? stack->at(callee)->function.name : ""] +=
        direction * (head - base);

    std::string caller, changed_caller;
    for (const StackFrame* frame : std::span{*stack}.first(owner)) {
      if (frame->kind != CodeKind::game || frame->function == change.function) continue;
      caller = frame->function.name;
      if (touched.contains(frame->function)) changed_caller = caller;
    }
    by_callers[{caller, changed_caller}] += direction * (head - base);
  }
  change.line = largest_of(by_line).first;
  change.changed = touched.contains(change.function);
  std::tie(change.caller, change.changed_caller) = largest_of(by_callers).first;
  if (const auto [callee, amount] = largest_of(by_callee); amount > std::abs(change.delta) / 2)
    change.via = callee;
  return change;
}

/// The touched functions that did not change beyond noise. A weaker hash costs nothing itself, so
/// those that the first suspect calls come first.
std::vector<FunctionChange> bystanders(const Profile& profile, const TouchedFunctions& touched,
                                       const std::map<FunctionId, SelfCost>& costs) {
  std::vector<FunctionChange> found;
  for (const auto& [function, line] : touched) {
    const auto is_told = [&](const FunctionChange& one) {
      return one.function == function || one.changed_caller == function.name;
    };
    if (std::ranges::any_of(profile.functions, is_told)) continue;
    FunctionChange bystander{function, line, profile.resource};
    if (const auto cost = costs.find(function); cost != costs.end()) {
      bystander = locate({function, line, profile.resource, cost->second.base, cost->second.head,
                          cost->second.change.center},
                         cost->second, {}, touched);
    }
    bystander.line = line;
    bystander.changed = true;
    found.push_back(bystander);
  }
  std::ranges::stable_sort(found, std::greater{}, [&](const FunctionChange& one) {
    return std::pair{!profile.functions.empty() && one.caller == profile.functions[0].function.name,
                     one.delta};
  });
  found.resize(std::min(found.size(), most_touched));
  return found;
}

std::string untouched_note(const SourceEdits& edits) {
  constexpr std::size_t most_files = 3;
  std::vector<std::string> files = edits.changed_files;
  // Those that were seen to run come first.
  std::ranges::stable_partition(files, [&](const auto& one) { return edits.files.contains(one); });
  for (std::string& file : files) {
    if (!edits.files.contains(file)) continue;
    const std::vector<Hunk>& hunks = edits.files.at(file).hunks;
    if (std::ranges::count_if(hunks, &Hunk::edits_code) == 1)
      file += fmt::format(":{}",
                          std::max(std::ranges::find_if(hunks, &Hunk::edits_code)->head_first, 1));
  }
  std::string note = "nothing that grew was touched";
  if (files.empty()) return note;
  note +=
      fmt::format("; the change is in {}", fmt::join(files | std::views::take(most_files), ", "));
  return files.size() > most_files ? fmt::format("{} and {} more", note, files.size() - most_files)
                                   : note;
}

void add_notes(Profile& profile, const ProfileQuestion& question, const SourceEdits& edits) {
  const auto has_grown = [](const FunctionChange& one) { return one.delta > 0; };
  const auto is_untouched = [](const FunctionChange& one) {
    // What a lock waits for is on another thread, and may well have been touched.
    return one.delta < 0 ||
           (!one.changed && one.changed_caller.empty() && one.via != "[wait: lock]");
  };
  if (profile.functions.empty()) {
    profile.notes.push_back(
        fmt::format("no function {} beyond noise", question.growth ? "grew" : "differs"));
  } else if (std::ranges::any_of(profile.functions, has_grown) &&
             std::ranges::all_of(profile.functions, is_untouched)) {
    profile.notes.push_back(edits.is_known
                                ? untouched_note(edits)
                                : "the sources of both builds are needed to say what was touched");
  }
}

Profile analyse_as_asked(const Sampling& sampling, const ProfileQuestion& question, bool paired,
                         const SourceEdits& edits) {
  Profile profile{question.subject, question.metric, question.resource().value(), paired,
                  sampling.frames.back().round + 1};
  const std::vector<SampledFrame> frames =
      relevant_samples(sampling.frames, question, paired, profile.hitch_frames);
  profile.frames = frames.size();
  const std::map<FunctionId, SelfCost> costs = self_costs(frames, sampling.spread);
  const TouchedFunctions touched = find_touched(frames, edits);
  const auto keys = std::views::keys(touched);
  const std::set<FunctionId> changed{keys.begin(), keys.end()};

  std::vector<FunctionChange> named =
      paired ? find_suspects(costs, changed, question.growth) : costliest(costs);
  if (question.growth && paired) {
    profile.explained = 0;
    for (const FunctionChange& one : named) *profile.explained += one.delta / *question.growth;
  }
  for (FunctionChange& one : named | std::views::take(most_functions)) {
    one.resource = profile.resource;
    profile.functions.push_back(locate(one, costs.at(one.function), edits, touched));
  }
  profile.touched = bystanders(profile, touched, costs);
  profile.tree = call_tree(frames, changed);
  if (paired) add_notes(profile, question, edits);
  return profile;
}

}  // namespace

Profile analyse(const Sampling& sampling, const ProfileQuestion& question, bool paired,
                const SourceEdits& edits) {
  Profile profile = analyse_as_asked(sampling, question, paired, edits);
  if (!profile.functions.empty() || question.phase().empty() || !question.growth) return profile;
  // The game may have its phases in another order. Then the whole frame has grown by as much.
  ProfileQuestion wider = question;
  wider.metric = Metric::frame_ms(question.metric.statistic);
  Profile whole = analyse_as_asked(sampling, wider, paired, edits);
  whole.metric = question.metric;
  return whole.explained > 0.5 && whole.explained < 2 ? whole : profile;
}

bool is_answered(const Sampling& sampling, const ProfileQuestion& question) {
  if (!question.growth) return false;
  std::vector<std::size_t> hitch_frames;
  const std::vector<SampledFrame> frames =
      relevant_samples(sampling.frames, question, true, hitch_frames);
  double explained = 0;
  bool is_sure = true;
  for (const FunctionChange& one :
       find_suspects(self_costs(frames, sampling.spread), {}, question.growth)) {
    explained += one.delta;
    // Looking again and again would find something in noise, so an early answer must be plain.
    is_sure &= one.delta_bounds->low > one.delta / 2;
  }
  // As when a game makes up its times.
  const bool is_absent = question.metric.statistic <= Statistic::mean &&
                         total_change(frames).bounds(1e-4).high < *question.growth / 10;
  return (is_sure && explained > 0.7 * *question.growth) || is_absent;
}

bool attach(const Profile& profile, std::span<Change> changes) {
  const auto failure = std::ranges::find_if(changes, [&](const Change& change) {
    const ProfileQuestion question = question_about(change);
    return change.verdict == Verdict::fail && question.subject == profile.subject &&
           question.metric == profile.metric;
  });
  if (failure == changes.end()) return false;
  // Those of one build are not changes.
  if (profile.paired) failure->functions = profile.functions;
  return true;
}

void attach(std::optional<Profile> profile, Comparison& comparison) {
  if (profile && attach(*profile, comparison.changes)) comparison.profile = std::move(profile);
}

}  // namespace perfd
