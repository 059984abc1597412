#include "perfd/service/watch/ledger.hpp"

#include <algorithm>
#include <set>

#include <nlohmann/json.hpp>

#include "perfd/formats/change_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/ledger.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/alerts.hpp"
#include "perfd/store/history.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_ledger_results = 2000;
constexpr std::size_t most_listed_suspects = 100;
constexpr const char* ledger_metric = "frame_ms.mean";

using ChangeByCase = std::map<Case, Change>;
/// By the case, and then by the scope.
using ScopeLines = std::map<Case, std::map<std::string, Line>>;

/// Begins with the last result at or before `start`, if there is one.
std::vector<HistoryEntry> results_since(const Connection& db, const Branch& branch,
                                        const std::string& since, Position start) {
  const auto before = result_up_to(db, branch, start);
  std::vector<HistoryEntry> results = history_of(db, branch,
                                                 {.machine = branch.machine,
                                                  .limit = most_ledger_results + 1,
                                                  .oldest = before ? before->position : start,
                                                  .results_only = true});
  if (results.empty()) throw Error{"{} has no results yet", branch.name};
  if (results.size() > most_ledger_results) {
    throw Error{"there are over {} results since {}; pick a later tag", most_ledger_results,
                short_hash(since)};
  }
  return results;
}

std::optional<Id> direct_comparison(const Connection& db, const Branch& branch,
                                    const std::string& base, const std::string& head) {
  for (const StoredComparison& comparison : comparisons_of(db, base, head)) {
    if (comparison.suite == branch.suite && comparison.machine_class == branch.machine_class)
      return comparison.id;
  }
  return std::nullopt;
}

ChangeByCase mean_frame_changes(const Connection& db, Id comparison) {
  const Json report = parse_json(comparison_report(db, comparison));
  ChangeByCase changes;
  for (const Change& change : report.at("changes").get<std::vector<Change>>()) {
    if (change.metric.label() == ledger_metric) changes.emplace(change.subject, change);
  }
  return changes;
}

const Change* change_of(const ChangeByCase& changes, const Case& subject) {
  const auto found = changes.find(subject);
  return found != changes.end() ? &found->second : nullptr;
}

/// Of every scope that any result has, and of the phases.
ScopeLines scope_lines(const Connection& db, std::span<const HistoryEntry> results,
                       const std::map<Case, Line>& frames) {
  std::set<std::string> labels;
  for (const HistoryEntry& result : results) {
    for (std::string& label : metrics_of(db, result.run)) labels.insert(std::move(label));
  }
  // A scope that has a phase's name takes its place.
  std::vector<std::pair<std::string, std::string>> label_of_scope;
  for (const std::string& label : labels) {
    const Metric metric = Metric::parse_label(label);
    if (metric.is_scope() && metric.statistic == Statistic::mean)
      label_of_scope.emplace_back(metric.series, label);
  }
  for (const std::string_view phase : phases)
    label_of_scope.emplace_back(phase, fmt::format("{}_ms.mean", phase));

  ScopeLines lines;
  const auto is_listed = [&](const Case& subject) { return frames.contains(subject); };
  for (const auto& [scope, label] : label_of_scope) {
    for (const auto& [subject, line] : lines_of(db, results, label, is_listed)) {
      const std::vector<std::size_t> places = results_in(frames.at(subject)).places;
      Line& times = lines[subject].try_emplace(scope, places.size()).first->second;
      for (std::size_t index = 0; index < places.size(); ++index) {
        if (!times[index]) times[index] = line[places[index]];
      }
    }
  }
  return lines;
}

/// `entries` follow one another. A commit that the clone has lost counts as unlike any other.
std::vector<std::string> trees_of(const Repository& clone, std::span<const HistoryEntry> entries) {
  auto trees = collect(entries, [](const HistoryEntry& entry) { return entry.commit.hash; });
  std::vector<std::string> newest_first = split_records(
      clone.git({"log", "--first-parent", "--no-show-signature", "--ignore-missing", "--format=%T",
                 fmt::format("--max-count={}", entries.size()), trees.back(), "--"}),
      '\n');
  std::ranges::move(newest_first, trees.rbegin());
  return trees;
}

/// Whether the alert's comparison shows what its culprit cost, and nothing else.
bool measures_one_commit(const Connection& db, const Branch& branch, const Alert& alert) {
  if (alert.kind != AlertKind::regression || alert.suspects.size() > 1 ||
      alert.state == AlertState::false_alarm)
    return false;
  const std::optional<Position> good = position_of(db, branch, alert.good);
  const std::optional<Position> culprit = position_of(db, branch, alert.culprit.hash);
  // A culprit that came in by a merge, or has been rebased, has no place to check.
  return !good || !culprit || *good + 1 == *culprit;
}

/// Consecutive commits of a branch, with or without results.
class CommitStretch {
 public:
  CommitStretch(const Connection& db, const Repository& clone, const Branch& branch,
                Position oldest, Position newest)
      : entries_{history_of(
            db, branch,
            {.machine = branch.machine, .limit = INT64_MAX, .oldest = oldest, .newest = newest})},
        trees_{trees_of(clone, entries_)} {
    for (std::size_t place = 0; place < entries_.size(); ++place)
      places_[entries_[place].commit.hash] = place;
    for (const Alert& alert : alerts_on(db, branch)) {
      const auto place = place_of(alert.landed_in);
      if (place && measures_one_commit(db, branch, alert))
        bisected_[*place] = mean_frame_changes(db, alert.comparison);
    }
  }

  const Commit& at(std::size_t place) const { return entries_[place].commit; }

  /// `line` has a place for each of `results`.
  std::vector<LedgerCommit> for_case(const Case& subject, std::span<const HistoryEntry> results,
                                     const Line& line) const {
    auto commits = collect(trees_, [](const std::string& tree) { return LedgerCommit{tree}; });
    for (std::size_t index = 0; index < results.size(); ++index) {
      LedgerCommit& commit = commits.at(places_.at(results[index].commit.hash));
      commit.frame_ms = line[index];
      commit.anchor = place_of(results[index].anchor);
    }
    for (const auto& [place, changes] : bisected_)
      commits.at(place).bisected = change_of(changes, subject);
    return commits;
  }

 private:
  std::optional<std::size_t> place_of(const std::string& commit) const {
    const auto found = places_.find(commit);
    return found != places_.end() ? std::optional{found->second} : std::nullopt;
  }

  std::vector<HistoryEntry> entries_;
  std::vector<std::string> trees_;
  std::map<std::string, std::size_t> places_;
  std::map<std::size_t, ChangeByCase> bisected_;
};

Json entry_json(const LedgerEntry& entry, const CommitStretch& stretch) {
  const std::span<const std::size_t> suspects = entry.suspects;
  Json json = stretch.at(suspects.back());
  json["delta_ms"] = entry.delta_ms;
  json["scopes"] = entry.scopes;
  json["kind"] = suspects.size() == 1 ? "commit" : entry.gradual ? "drift" : "one_of";
  json["count"] = suspects.size();
  json["first"] = stretch.at(suspects.front()).hash;
  json["suspects"] = collect(suspects.last(std::min(suspects.size(), most_listed_suspects)),
                             [&](std::size_t place) { return stretch.at(place).hash; });
  return json;
}

Json case_json(const Case& subject, const Ledger& ledger, const CommitStretch& stretch) {
  Json json = case_fields(subject);
  json["start_ms"] = ledger.start_ms;
  json["scopes"] = ledger.scopes;
  json["direct"] = ledger.direct;
  json["total_ms"] = ledger.total_ms;
  json["commits"] =
      collect(ledger.entries, [&](const LedgerEntry& entry) { return entry_json(entry, stretch); });
  json["unattributed_ms"] = ledger.unattributed_ms;
  return json;
}

}  // namespace

Json ledger_document(const Connection& db, const Repository& clone, const Branch& branch,
                     const std::string& since, const CaseChooser& choose) {
  const std::optional<Position> start = position_of(db, branch, since);
  if (!start)
    throw Error{"{} is not among the first parents of {}", short_hash(since), branch.name};
  std::vector<HistoryEntry> results = results_since(db, branch, since, *start);
  const HistoryEntry until = results.back();
  const std::optional<Id> comparison = *start <= until.position
                                           ? direct_comparison(db, branch, since, until.commit.hash)
                                           : std::nullopt;
  // A comparison reaches the tag itself, so no older result need stand in for it.
  if (comparison && results.front().position < *start) results.erase(results.begin());
  const ChangeByCase direct = comparison ? mean_frame_changes(db, *comparison) : ChangeByCase{};

  const std::map<Case, Line> frames = lines_of(db, results, ledger_metric, choose(results.size()));
  if (frames.empty()) throw Error{"no such case has a result since {}", short_hash(since)};
  ScopeLines scopes = scope_lines(db, results, frames);
  const CommitStretch stretch{db, clone, branch, comparison ? *start : results.front().position,
                              until.position};
  Json cases = Json::array();
  for (const auto& [subject, line] : frames) {
    const Ledger ledger = make_ledger(stretch.for_case(subject, results, line), scopes[subject],
                                      change_of(direct, subject));
    const HistoryEntry& first = results[results_in(line).places.front()];
    cases.emplace_back(case_json(subject, ledger, stretch))
        .update({{"counts_from", ledger.direct ? since : first.commit.hash},
                 {"commits_late", ledger.direct ? 0 : first.position - *start}});
  }
  return {{"project", branch.project},
          {"branch", branch.name},
          {"class", text_or_null(branch.machine_class)},
          {"metric", ledger_metric},
          {"since", since},
          {"first_result", results.front().commit.hash},
          {"until", until.commit.hash},
          {"comparison", comparison ? Json(*comparison) : Json()},
          {"cases", std::move(cases)}};
}

}  // namespace perfd
