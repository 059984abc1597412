// Measures the gate's error rates with real processes. docs/figures.md describes the method.
//
//   bench_gate FOLDER_OF_PROGRAMS SCRATCH_FOLDER [quiet|noisy|harness]
#include <algorithm>
#include <cmath>
#include <iostream>
#include <optional>

#include "perfd/formats/file.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/model/summary.hpp"
#include "perfd/process/process.hpp"
#include "perfd/report/numbers.hpp"
#include "perfd/report/table.hpp"
#include "perfd/verdict/difference.hpp"
#include "tests/bench/resample.hpp"
#include "tests/bench/rig.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t recorded_rounds = StoppingRule{}.max_rounds;
constexpr std::size_t whole_run_rounds = 20;
constexpr int resampled_gates = 500;
constexpr int live_gates = 10;
constexpr const char* burden_scope = "update/burden";

Metric frame(Statistic statistic) {
  return Metric::frame_ms(statistic);
}
std::string percent(double fraction) {
  return fmt::format("{:.1f}%", 100 * fraction);
}

Difference difference_in(const RunPair& runs, const Case& subject, Statistic statistic) {
  return {{runs.base, subject, Pace::lockstep},
          {runs.head, subject, Pace::lockstep},
          frame(statistic),
          true};
}

/// As a root mean square over the cases.
double round_error(const RunPair& runs, Statistic statistic) {
  std::vector<double> squares;
  for (const Case& subject : cases_of(runs.base)) {
    const Difference difference = difference_in(runs, subject, statistic);
    squares.push_back(std::pow(difference.round_error() / difference.base(), 2));
  }
  return std::sqrt(mean(squares));
}

std::string describe(const Overhead& overhead) {
  return fmt::format("{}: {:.0f} us a frame of {:.2f} ms", percent(overhead.share()),
                     overhead.harness_ms * 1000, overhead.frame_ms);
}

/// Everything that is measured under one kind of load.
class Trial {
 public:
  Trial(const Rig& rig, std::string name, fs::path scratch)
      : rig_{rig}, name_{std::move(name)}, scratch_{std::move(scratch)} {}

  void measure() {
    identical_ = record("identical", {});
    Burdens everywhere;
    for (const Case& subject : rig_.cases()) everywhere[subject] = {1, 0.02};
    two_percent_ = record("two-percent", everywhere);
    // Each case has its own rounds, so one recording serves four experiments.
    singles_ = record("singles",
                      {{slowed(), {1, 0.05}}, hitch(0, 9, 2.5), hitch(4, 30, 6), hitch(3, 0, 4)});

    announce("alternating whole runs, and the harness's own time");
    whole_runs_ = rig_.record({}, whole_run_rounds, true);
    overhead_ = rig_.overhead();

    announce("live gates");
    for (int gate = 0; gate < live_gates; ++gate) {
      live_identical_.push_back(rig_.gate({}));
      live_slowed_.push_back(rig_.gate({{slowed(), {1, 0.05}}}));
    }
  }

  /// Prints the table, and returns whether every target was met.
  bool report(bool is_noisy) {
    const Tally same = replay("identical builds", identical_, {}, Statistic::median);
    check(same.failed <= 0.01, "  fail", percent(same.failed), "at most 1%");
    check(same.passed >= 0.9, "  pass", percent(same.passed), "at least 90%");
    report_live(live_identical_, "pass");

    const Tally slow = replay("5% more in one scope of one case", with_only(slowed()), slowed(),
                              Statistic::median);
    check(slow.failed >= 0.95, "  fail", percent(slow.failed), "at least 95%");
    check(slow.named_the_cause >= 0.95, "  scope named first", percent(slow.named_the_cause),
          "at least 95%");
    report_live(live_slowed_, "fail");

    const Tally mild = replay("2% more everywhere", two_percent_, {}, Statistic::median);
    check(mild.failed <= 0.1, "  fail", percent(mild.failed), "at most 10%");
    note("  pass", percent(mild.passed));

    for (const auto& [index, what] : {std::pair{0, "every 9th frame 2.5 times as long"},
                                      {4, "every 30th frame 6 times as long"},
                                      {3, "a random 5% of frames 4 times as long"}}) {
      const Case& subject = rig_.cases().at(index);
      const Tally hitching = replay(what, with_only(subject), subject, Statistic::mean);
      check(hitching.failed >= 0.95, "  fail", percent(hitching.failed), "at least 95%");
    }
    report_method(is_noisy);

    std::cout << '\n'
              << name_ << ": " << describe_machine(identical_.base) << '\n'
              << table_.render({}) << std::flush;
    return all_met_;
  }

 private:
  const Case& slowed() const { return rig_.cases().at(1); }
  void announce(std::string_view what) const { std::cerr << name_ << ": " << what << '\n'; }

  RunPair record(const std::string& what, const Burdens& burdens) const {
    announce("recording " + what);
    RunPair runs = rig_.record(burdens, recorded_rounds);
    const std::string stem = scratch_ / (name_ + '-' + what);
    write_file(stem + "-base.run.json", serialize_run(runs.base));
    write_file(stem + "-head.run.json", serialize_run(runs.head));
    return runs;
  }

  Burdens::value_type hitch(std::size_t index, int period, double times_as_long) const {
    return {rig_.cases().at(index), {period, times_as_long - 1}};
  }

  RunPair with_only(const Case& burdened) const {
    RunPair runs = identical_;
    runs.base.cases.at(burdened) = singles_.base.cases.at(burdened);
    runs.head.cases.at(burdened) = singles_.head.cases.at(burdened);
    return runs;
  }

  /// Notes what the burden really cost over all the rounds, in one case or as a mean of all.
  Tally replay(const char* what, const RunPair& runs, const std::optional<Case>& burdened,
               Statistic statistic) {
    std::vector<double> changes;
    for (const Case& subject : burdened ? std::vector{*burdened} : rig_.cases()) {
      const Difference difference = difference_in(runs, subject, statistic);
      changes.push_back(difference.amount() / difference.base());
    }
    const Tally tally = resample(runs, rig_.config().budgets, resampled_gates, burden_scope);
    note(what, fmt::format("{} {}, {:.0f} rounds", frame(statistic).name(),
                           format_change(mean(changes)), tally.rounds));
    return tally;
  }

  /// Ten gates cannot show a rate, so they confirm it if at most one is undecided and none wrong.
  void report_live(const std::vector<LiveGate>& gates, const std::string& expected) {
    const auto with = [&](const std::string& verdict) {
      return std::ranges::count(gates, verdict, &LiveGate::verdict);
    };
    Seconds total{0};
    for (const LiveGate& gate : gates) total += gate.time;
    std::string figure = fmt::format("{} pass, {} fail, {} each", with("pass"), with("fail"),
                                     format_duration(total / gates.size()));
    const auto named = std::ranges::count(gates, burden_scope, &LiveGate::first_cause);
    if (expected == "fail") figure += fmt::format(", {} name it", named);
    check(with(expected) + std::min<long>(with("inconclusive"), 1) == live_gates, "  10 live gates",
          figure, "9 or 10 " + expected);
  }

  void report_method(bool is_noisy) {
    const double lockstep = round_error(identical_, Statistic::median);
    const double whole = round_error(whole_runs_, Statistic::median);
    note("one round's error in lockstep",
         fmt::format("median {}, mean {}", percent(lockstep),
                     percent(round_error(identical_, Statistic::mean))));
    check(!is_noisy || whole >= 4 * lockstep, "  with alternating whole runs",
          fmt::format("median {}, {:.1f} times as much", percent(whole), whole / lockstep),
          is_noisy ? "at least 4 times" : "");
    check(overhead_.share() < 0.1, "the harness's own time", describe(overhead_), "under 10%");
  }

  void note(std::string what, std::string figure) {
    check(true, std::move(what), std::move(figure), "");
  }
  void check(bool met, std::string what, std::string figure, std::string target) {
    all_met_ &= met;
    const char* result = met ? "met" : "MISSED";
    table_.add_row(
        {{std::move(what)}, {std::move(figure)}, {target}, {target.empty() ? "" : result}});
  }

  const Rig& rig_;
  std::string name_;
  fs::path scratch_;
  RunPair identical_, two_percent_, singles_, whole_runs_;
  Overhead overhead_;
  std::vector<LiveGate> live_identical_, live_slowed_;
  Table table_{
      {{"", Table::left}, {"measured", Table::left}, {"target", Table::left}, {"", Table::left}}};
  bool all_met_ = true;
};

bool run_trials(const fs::path& programs, const fs::path& scratch, const std::string& only) {
  const Rig rig{programs, scratch};
  if (only == "harness") {
    std::cout << describe(rig.overhead()) << '\n';
    return true;
  }
  if (!only.empty() && only != "quiet" && only != "noisy")
    throw Error{"choose quiet, noisy or harness"};
  bool all_met = true;
  for (const std::string name : {"quiet", "noisy"}) {
    if (!only.empty() && only != name) continue;
    std::optional<Process> neighbour;
    if (name == "noisy") neighbour.emplace(Command{{programs / "neighbour"}});
    Trial trial{rig, name, scratch};
    trial.measure();
    neighbour.reset();
    all_met &= trial.report(name == "noisy");
  }
  return all_met;
}

}  // namespace
}  // namespace perfd

int main(int argc, char** argv) {
  try {
    if (argc < 3) throw perfd::Error{"usage: bench_gate PROGRAMS SCRATCH [quiet|noisy|harness]"};
    return perfd::run_trials(argv[1], argv[2], argc > 3 ? argv[3] : "") ? 0 : 1;
  } catch (const std::exception& error) {
    std::cerr << "bench_gate: " << error.what() << '\n';
    return 2;
  }
}
