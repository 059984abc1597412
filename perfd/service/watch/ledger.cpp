#include "perfd/service/watch/ledger.hpp"

#include <nlohmann/json.hpp>

#include "perfd/explain/causes.hpp"
#include "perfd/formats/change_json.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/history/ledger.hpp"
#include "perfd/model/samples.hpp"
#include "perfd/service/documents.hpp"
#include "perfd/store/history.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr std::size_t most_ledger_results = 2000;
constexpr const char* ledger_metric = "frame_ms.mean";

/// Begins with the last result at or before `since`, if there is one.
std::vector<HistoryEntry> results_since(const Connection& db, const Branch& branch,
                                        const std::string& since) {
  const std::optional<Position> start = position_of(db, branch, since);
  if (!start)
    throw Error{"{} is not among the first parents of {}", short_hash(since), branch.name};
  const auto before = result_up_to(db, branch, *start);
  std::vector<HistoryEntry> results = history_of(db, branch,
                                                 {.machine = branch.machine,
                                                  .limit = most_ledger_results + 1,
                                                  .oldest = before ? before->position : *start,
                                                  .results_only = true});
  if (results.empty()) throw Error{"{} has no results yet", branch.name};
  if (results.size() > most_ledger_results) {
    throw Error{"there are over {} results since {}; pick a later tag", most_ledger_results,
                short_hash(since)};
  }
  return results;
}

/// For each case, a round whose frames stand for the results, and hold their means.
std::map<Case, Round> means_by_result(const Connection& db, std::span<const HistoryEntry> results,
                                      const std::map<Case, Line>& totals) {
  std::map<Case, Round> rounds;
  const auto is_listed = [&](const Case& subject) { return totals.contains(subject); };
  const auto add = [&](const std::string& label, NamedSeries Round::* kind,
                       const std::string& name) {
    for (const auto& [subject, line] : lines_of(db, results, label, is_listed)) {
      Series& means = (rounds[subject].*kind)[name];
      for (std::size_t index = 0; index < line.size(); ++index) {
        if (totals.at(subject)[index]) means.push_back(line[index] ? line[index]->steady : 0);
      }
    }
  };
  add(ledger_metric, &Round::channels, "frame_ms");
  for (const std::string_view phase : phases) {
    add(fmt::format("{}_ms.mean", phase), &Round::channels, fmt::format("{}_ms", phase));
  }
  for (const std::string& label : metrics_of(db, results.back().run)) {
    const Metric metric = Metric::parse_label(label);
    if (metric.is_scope() && metric.statistic == Statistic::mean)
      add(label, &Round::scopes, metric.series);
  }
  return rounds;
}

/// `direct` are the changes of a comparison of the two ends, if there is one.
Json case_ledger(const Case& subject, const Line& line, const Round& means,
                 std::span<const HistoryEntry> results, std::span<const Change> direct) {
  const std::vector<std::size_t> places = results_in(line).places;
  const auto points = collect(places, [&](std::size_t place) { return *line[place]; });
  const Ledger ledger = make_ledger(points, self_times(means));

  Json json = case_fields(subject);
  double total_ms = points.back().steady - points.front().steady;
  json["start_ms"] = points.front().steady;
  json["scopes"] = ledger.scopes;
  json["direct"] = false;
  for (const Change& change : direct) {
    const std::optional<double> growth = change.relative(change.delta);
    if (change.metric.label() != ledger_metric || change.subject != subject || !growth) continue;
    // From the tip's end, because the tag may be older than the first result.
    const double start_ms = points.back().steady / (1 + *growth);
    json["start_ms"] = start_ms;
    total_ms = points.back().steady - start_ms;
    json["scopes"] = change.causes;
    json["direct"] = true;
  }
  json["total_ms"] = total_ms;
  json["commits"] = Json::array();
  for (const LedgerEntry& entry : ledger.entries) {
    Json& item = json["commits"].emplace_back(results[places[entry.index]].commit);
    item["delta_ms"] = entry.delta_ms;
    item["scopes"] = entry.scopes;
    total_ms -= entry.delta_ms;
  }
  json["unattributed_ms"] = total_ms;
  return json;
}

}  // namespace

Json ledger_document(const Connection& db, const Branch& branch, const std::string& since,
                     const CaseChooser& choose) {
  const std::vector<HistoryEntry> results = results_since(db, branch, since);
  const std::string& until = results.back().commit.hash;
  Json json{{"project", branch.project},
            {"branch", branch.name},
            {"class", text_or_null(branch.machine_class)},
            {"metric", ledger_metric},
            {"since", since},
            {"first_result", results.front().commit.hash},
            {"until", until},
            {"comparison", nullptr}};
  std::vector<Change> direct;
  for (const StoredComparison& comparison : comparisons_of(db, since, until)) {
    if (comparison.suite != branch.suite || comparison.machine_class != branch.machine_class)
      continue;
    json["comparison"] = comparison.id;
    parse_json(comparison_report(db, comparison.id)).at("changes").get_to(direct);
    break;
  }

  const std::map<Case, Line> totals = lines_of(db, results, ledger_metric, choose(results.size()));
  if (totals.empty()) throw Error{"no such case has a result since {}", short_hash(since)};
  const std::map<Case, Round> means = means_by_result(db, results, totals);
  json["cases"] = Json::array();
  for (const auto& [subject, line] : totals) {
    json["cases"].push_back(case_ledger(subject, line, means.at(subject), results, direct));
  }
  return json;
}

}  // namespace perfd
