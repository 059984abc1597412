// A run as its summary and its points read it: a case at a time, and of that a series at a time.
// A large run file can then be summarised without ever holding its frames.
#pragma once

#include <cstddef>
#include <functional>
#include <set>
#include <string>

#include "perfd/model/metric.hpp"
#include "perfd/stats/stream.hpp"

namespace perfd {

/// The frames of the rounds that a run shows of a case: those of `preferring(Pace::alone)`.
class CaseFrames {
 public:
  virtual ~CaseFrames() = default;

  virtual std::set<std::string> channels() const = 0;
  /// Of any round.
  virtual std::set<std::string> scopes() const = 0;
  virtual std::size_t frame_count(std::size_t round) const = 0;
  /// The metric's channel or scope, as `frames_of` gives it, in `count` rounds from `first`.
  virtual Stream read(const Metric& metric, std::size_t first, std::size_t count) const = 0;
};

class CaseSource {
 public:
  /// `record` may lack its picture, and its rounds their series, unless a kind of metric needs
  /// them.
  using Visitor =
      std::function<void(const Case& subject, const CaseRecord& record, const CaseFrames& frames)>;

  virtual ~CaseSource() = default;

  /// It may lack the cases.
  virtual const Run& header() const = 0;
  /// In ascending order.
  virtual void for_each_case(const Visitor& visit) const = 0;
};

/// The cases of a run that is all in memory.
class LoadedCases final : public CaseSource {
 public:
  explicit LoadedCases(const Run& run) : run_{run} {}

  const Run& header() const override { return run_; }
  void for_each_case(const Visitor& visit) const override;

 private:
  const Run& run_;
};

/// Whether some kind of metric is given a whole round to work out its number from the frames.
bool needs_whole_rounds();

}  // namespace perfd
