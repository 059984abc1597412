// What `history` and `changepoints` are both asked for: one metric of a stretch of a branch.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "perfd/http/api.hpp"
#include "perfd/store/history_cache.hpp"

namespace perfd::http {

/// The one that is asked for, or else the one that the branch is measured on.
std::string machine_of(const Connection& db, const Branch& branch, const Request& request);

/// The cases that are asked for, up to the limit on points.
CaseFilter case_filter(const Request& request, std::size_t commits);

class Chart {
 public:
  enum class Of { commits, results };
  Chart(Service& service, const Request& request, Of what);

  WatchedProject& project;
  std::string metric;
  bool in_detail;
  Branch branch;
  std::string machine;
  /// Oldest first.
  std::span<const HistoryEntry> entries;
  /// The indexes of those that `base` and `commit` name.
  std::optional<std::size_t> base, chosen;
  /// Of the chosen one, or else of the newest that has a run.
  SharedConfig config = std::make_shared<const Config>();
  std::map<Case, Line> lines;
  /// Of each line, if the metric is worked out from ladders.
  std::map<Case, int> top_rungs;
  /// The fields that both replies have.
  Json json = Json::object();

 private:
  void read_entries(const Store& store, const Request& request, Of what);
  void describe(const Connection& db, bool for_menus);
  std::map<Case, Line> read_lines(const Connection& db, std::span<const HistoryEntry> of,
                                  const CaseFilter& wanted);
  void read_one_line(const Connection& db, const Request& request);
  std::optional<std::size_t> index_of(const Connection& db, const std::string& commit) const;

  SharedHistory history_;
  /// The last entry that has a run, if any has.
  std::span<const HistoryEntry> newest_;
};

}  // namespace perfd::http
