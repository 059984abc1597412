#include "perfd/service/jobs/worker.hpp"

#include <cstdio>
#include <thread>

#include <nlohmann/json.hpp>

#include "perfd/driver/investigation.hpp"
#include "perfd/explain/doubts.hpp"
#include "perfd/formats/run_file.hpp"
#include "perfd/git/workspace.hpp"
#include "perfd/history/alert_life.hpp"
#include "perfd/process/file_lock.hpp"
#include "perfd/process/machine.hpp"
#include "perfd/process/self.hpp"
#include "perfd/report/phrases.hpp"
#include "perfd/report/render.hpp"
#include "perfd/service/jobs/disk_space.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// With more than this much of a core taken by others, even a ratio may be off.
constexpr double quiet_cores = 0.25;

void write_log(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void announce(std::string_view stage) {
  write_log(fmt::format("{}{}\n", stage_marker, stage));
}

std::optional<Descriptor> claim_machine() {
  const auto path = std::filesystem::temp_directory_path() / fmt::format("perfd-{}.lock", getuid());
  if (std::optional<Descriptor> lock = try_lock(path)) return lock;
  announce("waiting for another perfd's job on this machine");
  return try_lock(path, IfLocked::wait);
}

Repository clone_for(const JobSpec& spec) {
  const std::filesystem::path folder = spec.folder / clone_folder;
  if (spec.origin.empty()) return Repository{folder};
  // Or an outage of the forge would fail one queued job after another.
  const Seconds timeout{std::min(600, spec.time_limit_s / 4)};
  for (const Clock::time_point deadline = deadline_in(timeout);;
       std::this_thread::sleep_for(timeout / 60)) {
    try {
      announce("fetching");
      Repository clone = Repository::mirror(spec.origin, folder, {});
      clone.fetch();
      return clone;
    } catch (const Error& error) {
      if (Clock::now() >= deadline) throw;
      write_log(fmt::format("{}\n", error.what()));
      announce("waiting to fetch again");
    }
  }
}

Monitor log_monitor() {
  return {
      .report = sparingly(Seconds{5}, [](const Progress& progress) { announce(progress.stage); }),
      .echo = write_log};
}

/// Every case plays, since the comparison is kept, but only the job's own question plays on.
StoppingRule stopping_rule_for(const JobSpec& spec, bool is_one_step) {
  // A comparison that cannot be decided must leave time for a bisection's others.
  constexpr double comparisons_in_a_job = 8;
  // In a longer gap, a small failure may be an earlier culprit's.
  const bool hurries = spec.kind == JobKind::investigate && is_one_step;
  StoppingRule rule{.max_rounds = spec.max_rounds,
                    .hurries_after_failure = hurries,
                    .time_limit = Seconds{spec.time_limit_s / comparisons_in_a_job}};
  if (!spec.broken.empty()) rule.is_question = std::bind_front(is_question_for_fix, spec.broken);
  return rule;
}

class Worker {
 public:
  Worker(const JobSpec& spec, Repository repository)
      : spec_{spec},
        repository_{std::move(repository)},
        workspace_{repository_, spec.folder / "checkouts", spec.checkouts} {}

  JobResult measure() {
    const Build head = build(spec_.head);
    const Suite& suite = head.config.suite(spec_.suite);
    const std::optional<Build> anchor = unless_anchor_fails([&] { return build(spec_.base); });

    const LoadMeter load;
    // Alone first: if the two then fail together, the fault is the anchor's.
    Run run = measure_alone(head, suite, anchor ? spec_.solo_rounds : spec_.rounds, testbed_);
    std::optional<RunPair> pair;
    const Plan plan{head.config, suite, {.min_rounds = spec_.rounds}};
    if (anchor)
      pair = unless_anchor_fails([&] { return measure_rounds(*anchor, head, plan, testbed_); });

    JobResult result{.under_load = load.foreign_cores() > quiet_cores};
    if (pair && !pair->base.cases.empty()) {
      for (auto& [subject, record] : run.cases) {
        for (const Pace pace : all_paces) {
          std::vector<Round>& paired = pair->head.cases[subject].at(pace);
          if (!paired.empty()) record.at(pace) = std::move(paired);
        }
      }
      for (const Doubt& doubt : pair->head.doubts) add_doubt(run.doubts, doubt);
      result.base_run = file_of(std::move(pair->base));
    }
    run.doubts = find_doubts(run);
    result.head_run = file_of(std::move(run));
    return result;
  }

  JobResult compare() {
    std::optional<Trial> evidence;
    std::vector<std::string> suspects;
    {
      const Investigation whole = investigate_from(spec_.base, spec_.head);
      evidence = try_and_tell(whole, spec_.head);
      if (spec_.kind == JobKind::investigate && evidence->result() == TestResult::bad) {
        suspects = find_culprit(whole.narrowed_to(evidence->comparison));
      }
    }
    // A culprit answers for its own step alone, not for what others in the gap added or saved.
    if (!suspects.empty()) {
      const std::string parent = repository_.resolve(suspects.back() + '^');
      if (parent != spec_.base || suspects.front() != spec_.head) {
        try {
          evidence = try_and_tell(investigate_from(parent, suspects.front()), suspects.front());
        } catch (const Error& error) {
          write_log(fmt::format("Keeping the whole gap as the evidence: {}\n", error.what()));
        }
      }
    }
    JobResult result = result_of(*evidence);
    result.suspects = std::move(suspects);
    return result;
  }

 private:
  std::string file_of(Run run) const {
    run.machine.machine_class = spec_.machine_class;
    return serialize_run(run);
  }

  JobResult result_of(const Trial& trial) const {
    const Run &base = trial.runs.base, &head = trial.runs.head;
    if (base.cases.empty() || head.cases.empty()) {
      throw Error{"one of the two commits has no scene of the suite"};
    }
    const Report report{base, head, trial.comparison};
    return {.base_run = file_of(base),
            .head_run = file_of(head),
            .report = to_text(verdict_json(report)),
            .markdown = verdict_markdown(report)};
  }

  Build build(const std::string& commit) {
    std::optional<Config> config = config_at(repository_, commit);
    if (!config && !spec_.tip.empty()) config = config_at(repository_, spec_.tip);
    if (!config) throw Error{"neither {} nor the branch's tip has a perf.toml", short_hash(commit)};
    return workspace_.prepare(commit, *config, short_hash(commit), testbed_.monitor);
  }

  Investigation investigate_from(const std::string& commit, const std::string& head) {
    const bool is_one_step = repository_.commits_between(commit, head).size() == 1;
    const Build good = build(commit);
    return {.good = good,
            .plan = {good.config, good.config.suite(spec_.suite),
                     stopping_rule_for(spec_, is_one_step)},
            .build = std::bind_front(&Worker::build, this),
            .testbed = testbed_};
  }

  template <typename Work>
  auto unless_anchor_fails(Work work) const -> std::optional<decltype(work())> {
    try {
      if (!spec_.base.empty()) return work();
    } catch (const Error& error) {
      write_log(fmt::format("Going on without the anchor: {}\n", error.what()));
    }
    return std::nullopt;
  }

  static Trial try_and_tell(const Investigation& investigation, const std::string& commit) {
    Trial trial = investigation.try_commit(commit);
    write_log(fmt::format("{}: {}: {}\n", short_hash(commit), spelling(trial.comparison.verdict),
                          headline(trial.comparison)));
    return trial;
  }

  std::vector<std::string> find_culprit(const Investigation& narrow) const {
    const auto test = [&](const std::string& commit, std::size_t left) {
      announce(fmt::format("bisecting {}", counted(left, "suspect")));
      try {
        return try_and_tell(narrow, commit).result();
      } catch (const Error& error) {
        write_log(fmt::format("Skipping {}: {}\n", short_hash(commit), error.what()));
        return TestResult::unknown;
      }
    };
    return bisect(std::bind_front(&Repository::commits_between, &repository_, spec_.base),
                  spec_.head, test);
  }

  const JobSpec& spec_;
  Repository repository_;
  Workspace workspace_;
  Testbed testbed_ = local_testbed(log_monitor());
};

}  // namespace

JobResult do_job(const JobSpec& spec) {
  // Otherwise `ps` would call it `exe`.
  set_process_name("perfd-worker");
  const std::optional<Descriptor> machine = claim_machine();
  // A node that cannot fetch, or has no room, is no fault of the commit's. So it gives no result.
  const Repository clone = clone_for(spec);
  try {
    Worker worker{spec, clone};
    return spec.kind == JobKind::measure ? worker.measure() : worker.compare();
  } catch (const Error& error) {
    write_log(fmt::format("{}\n", error.what()));
    require_disk_space(spec.folder);
    return {error.what()};
  }
}

}  // namespace perfd
