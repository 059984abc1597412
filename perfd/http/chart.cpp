#include "perfd/http/chart.hpp"

#include <algorithm>
#include <set>

#include "perfd/formats/run_file.hpp"
#include "perfd/service/watch/ladders.hpp"
#include "perfd/support/text.hpp"

namespace perfd::http {
namespace {

constexpr std::size_t max_history_points = 200'000;
/// An imported capture need not say where it was made.
constexpr const char* unknown_machine = "unknown machine";

/// Of `HASH` or `HASH~N`. Nothing if the branch lacks it.
std::optional<Position> place_named(const Connection& db, const Branch& branch,
                                    const std::string& name) {
  const std::size_t tilde = name.find('~');
  const std::string hash = name.substr(0, tilde);
  const std::optional<std::uint32_t> back =
      tilde == std::string::npos ? 0 : parse_number<std::uint32_t>(name.substr(tilde + 1));
  const auto place =
      back && is_hash_prefix(hash) ? position_of_prefix(db, branch, hash) : std::nullopt;
  if (!place) return std::nullopt;
  return std::max<Position>(*place - *back, 0);
}

/// `limit`, or as many more as it takes to get back to every commit that the request names.
std::size_t commits_wanted(const Connection& db, const Branch& branch, const Request& request) {
  std::vector<std::string> names = list_parameter(request, "reach");
  names.insert(names.end(), {parameter(request, "base"), parameter(request, "commit")});
  const Position tip = position_of(db, branch, branch.tip).value_or(0);
  std::size_t count = limit_of(request);
  for (const std::string& name : names) {
    if (const auto place = place_named(db, branch, name))
      count = std::max(count, static_cast<std::size_t>(tip - *place + 1));
  }
  return count;
}

}  // namespace

std::string machine_of(const Connection& db, const Branch& branch, const Request& request) {
  const std::string asked_for = parameter(request, "machine");
  if (!asked_for.empty()) return asked_for == unknown_machine ? "" : asked_for;
  // Another class's results must not stand in for those that this one lacks.
  if (!branch.machine.empty() || !branch.machine_class.empty()) return branch.machine;
  const std::vector<std::string> machines = machines_of(db, branch);
  return machines.empty() ? "" : machines.front();
}

CaseFilter case_filter(const Request& request, std::size_t commits) {
  return [&request, commits, points = std::size_t{0}](const Case& subject) mutable {
    if (!is_asked_for(subject, request)) return false;
    points += commits;
    if (points <= max_history_points) return true;
    throw Refusal{400,
                  "that is over the limit of {} points; lower the limit, or narrow "
                  "it by scene, size or entities",
                  max_history_points};
  };
}

Chart::Chart(Service& service, const Request& request, Of what)
    : project{project_named(service, parameter(request, "project"))},
      metric{parameter(request, "metric", usual_metric)},
      in_detail{flag_parameter(request, "detail")},
      branch{service.store.read(branch_of, project, request)},
      machine{service.store.read(machine_of, branch, request)} {
  read_entries(service.store, request, what);
  service.store.read([&](const Connection& db) {
    const bool wants_one = flag_parameter(request, "one");
    describe(db, wants_one || in_detail);
    if (wants_one) {
      read_one_line(db, request);
    } else {
      lines = read_lines(db, entries, case_filter(request, entries.size()));
    }
    base = index_of(db, parameter(request, "base"));
    chosen = index_of(db, parameter(request, "commit"));
  });
  if (chosen || !newest_.empty())
    config = project.config_of((chosen ? entries[*chosen] : newest_[0]).commit.hash);
  const Quantity quantity = metric == capacity_metric
                                ? Quantity{"entities", Better::higher}
                                : Metric::parse_label(metric, config->channels).quantity;
  json.update({{"unit", quantity.unit}, {"better", spelling(quantity.better)}});
}

void Chart::read_entries(const Store& store, const Request& request, Of what) {
  if (what == Of::commits) {
    history_ =
        store.histories().newest(branch, machine, store.read(commits_wanted, branch, request));
  } else {
    const HistoryRange range{.machine = machine, .limit = limit_of(request), .results_only = true};
    const auto results =
        std::make_shared<const std::vector<HistoryEntry>>(store.read(history_of, branch, range));
    history_ = {*results, results};
  }
  entries = history_.entries;
  for (const HistoryEntry& entry : entries) {
    if (entry.run != 0) newest_ = {&entry, 1};
  }
}

void Chart::describe(const Connection& db, bool for_menus) {
  std::vector<std::string> metrics = metrics_of(db, newest_.empty() ? 0 : newest_[0].run);
  if (for_menus && !capacity_lines(db, newest_, any_case).empty())
    metrics.insert(std::ranges::lower_bound(metrics, capacity_metric), capacity_metric);
  std::vector<std::string> machines = in_detail ? machines_of(db, branch) : list_machines(db);
  const auto unknown = std::ranges::find(machines, "");
  if (unknown != machines.end()) *unknown = unknown_machine;
  json = {{"project", branch.project},
          {"branch", branch.name},
          {"class", text_or_null(branch.machine_class)},
          {"orphaned", branch.deleted},
          {"metric", metric},
          {"metrics", metrics},
          {"machine", machine.empty() && unknown != machines.end() ? *unknown : machine},
          {"machines", machines}};
}

std::map<Case, Line> Chart::read_lines(const Connection& db, std::span<const HistoryEntry> of,
                                       const CaseFilter& wanted) {
  if (metric != capacity_metric) return lines_of(db, of, metric, wanted);
  std::map<Case, Line> found;
  for (auto& [ladder, capacity] : capacity_lines(db, of, wanted)) {
    found[ladder] = std::move(capacity.line);
    top_rungs[ladder] = capacity.top_rung;
  }
  return found;
}

/// That of the case asked for, or else of the first scene's heaviest. It also lists the cases.
void Chart::read_one_line(const Connection& db, const Request& request) {
  std::optional<Case> asked_for, heaviest;
  for (const auto& [subject, line] : read_lines(db, newest_, any_case)) {
    if (!heaviest || heaviest->scene == subject.scene) heaviest = subject;
    if (request.query.contains("scene") && is_asked_for(subject, request)) asked_for = subject;
  }
  if (!request.query.contains("scene")) asked_for = heaviest;
  // One that the newest run lacks may still be in the older ones.
  std::set<Case> cases;
  lines = read_lines(db, entries, [&](const Case& subject) {
    cases.insert(subject);
    if (!asked_for && is_asked_for(subject, request)) asked_for = subject;
    return subject == asked_for;
  });
  json["cases"] = Json::array();
  for (const Case& subject : cases) json["cases"].push_back(case_fields(subject));
}

std::optional<std::size_t> Chart::index_of(const Connection& db, const std::string& commit) const {
  const std::optional<Position> place = place_named(db, branch, commit);
  if (!place) return std::nullopt;
  const auto found = std::ranges::find(entries, *place, &HistoryEntry::position);
  if (found == entries.end()) return std::nullopt;
  return found - entries.begin();
}

}  // namespace perfd::http
