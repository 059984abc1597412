// The results behind a ledger, and the changes that their noise cannot explain.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "perfd/history/ledger.hpp"
#include "perfd/stats/transitions.hpp"

namespace perfd {

/// What may become an entry of the ledger. Its scopes need not add up yet.
struct DraftEntry {
  LedgerEntry entry;
  double before_ms = 0;
  /// Noise could be this large.
  double doubt_ms = 0;
};

/// The places of the commits after `from`, up to `to`, that changed any file. There are none if the
/// two ends have the same files.
std::vector<std::size_t> edits_between(std::span<const LedgerCommit> commits, std::size_t from,
                                       std::size_t to);

class MeasuredStretch {
 public:
  /// As for `make_ledger`. It points into `commits`.
  MeasuredStretch(std::span<const LedgerCommit> commits, const std::map<std::string, Line>& scopes);

  std::size_t first_place() const { return places_.front(); }
  double last_ms() const { return frames_.back().steady; }

  /// From the first result to the last. It has no suspects.
  DraftEntry overall() const;
  /// Oldest first.
  std::vector<DraftEntry> drafts() const;

 private:
  /// The results from `first` to `last`.
  struct Level {
    std::size_t first, last;
  };
  /// A weight for each of some results.
  using Weights = std::vector<std::pair<std::size_t, double>>;

  void doubt_contradicted_results();
  std::vector<Observation> observations() const;
  /// Those that give the mean of `after` less the mean of `before`.
  Weights weights_between(Level before, Level after) const;
  double inherited_doubt_ms(const Weights& weights) const;
  DraftEntry compare(Level before, Level after) const;

  std::span<const LedgerCommit> commits_;
  // These have an element for each result.
  std::vector<std::size_t> places_;
  std::vector<Point> frames_;
  std::map<std::string, std::vector<Point>> self_times_;
  /// How many standard errors make a change.
  double least_errors_ = 0;
};

}  // namespace perfd
