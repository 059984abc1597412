#include "perfd/driver/one_core.hpp"

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

#include "perfd/stats/statistics.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// A quicker round is not worth taking more of the machine for.
constexpr Seconds least_worth_sharing{0.5};

/// Long enough for any game that works on one core, so that one that hangs there costs little.
Seconds patience_for(const Footprint& footprint, int cores) {
  return Seconds{10} + 4 * cores * (footprint.time + footprint.launch_time);
}

}  // namespace

Footprint Footprint::of(std::span<const Played> played, Seconds time) {
  Footprint footprint{.time = time, .is_self_contained = true};
  for (const auto& [round, picture, renderer, used_gpu, cpu_ms] : played) {
    footprint.launch_time =
        std::max(footprint.launch_time, Seconds{round.launch_ms.value_or(0) / 1000});
    footprint.cpu_ms.resize(cpu_ms.size());
    std::ranges::transform(cpu_ms, footprint.cpu_ms, footprint.cpu_ms.begin(), std::ranges::max);
    footprint.memory_kb += round.peak_rss_kb.value_or(0);
    // One that mostly waits is waiting for something that the others would need too.
    const bool is_busy = median(cpu_ms) > median(round.channels.at("frame_ms")) / 2;
    footprint.is_self_contained &= is_busy && !used_gpu;
  }
  return footprint;
}

OneCore::OneCore(const Plan& plan, const Testbed& testbed)
    : plan_{plan}, testbed_{testbed}, claim_{testbed.launcher.claim_core()} {}

std::size_t OneCore::lanes_for(std::span<const Job> jobs) {
  return cores_for(jobs).size();
}

std::vector<int> OneCore::cores_for(std::span<const Job> jobs) {
  bool shares = allows_company_ && !plan_.suite.reuse_process;
  double memory_kb = 1;
  Seconds time{};
  for (const Job& job : jobs) {
    const Footprint footprint = job.footprint.value_or(Footprint{});
    shares &= footprint.is_self_contained;
    memory_kb = std::max(memory_kb, footprint.memory_kb);
    time += footprint.time;
  }
  std::vector<int> cores = claim_->cores(memory_kb);
  if (!shares || time < least_worth_sharing) cores.resize(1);
  return cores;
}

/// What the threads of all cores share.
struct OneCore::Queue {
  std::span<const Job> jobs;
  const std::function<void(const Case&)>& starting;
  std::vector<Result> results = std::vector<Result>(jobs.size());
  /// Guards `starting`, the claim, and what follows.
  std::mutex mutex;
  std::size_t next = 0;
  /// By job.
  std::map<std::size_t, std::exception_ptr> errors;
};

std::vector<OneCore::Result> OneCore::play(std::span<const Job> jobs,
                                           const std::function<void(const Case&)>& starting) {
  std::vector<int> cores = cores_for(jobs);
  cores.resize(std::min(cores.size(), jobs.size()));
  Queue queue{jobs, starting};
  while (queue.next < jobs.size() && breakage_.empty()) {
    std::vector<std::jthread> borrowed;
    for (const int core : std::span{cores}.subspan(1))
      borrowed.emplace_back([&, core] { work_on(core, true, queue); });
    work_on(cores.front(), false, queue);
    borrowed.clear();
    for (const auto& [index, error] : std::exchange(queue.errors, {}))
      queue.results[index] = recover(jobs[index], error, cores.size() > 1);
    if (!allows_company_) cores.resize(1);
  }
  for (Result& unplayed : std::span{queue.results}.subspan(queue.next))
    unplayed.trouble = breakage_;
  return std::move(queue.results);
}

void OneCore::work_on(int core, bool is_borrowed, Queue& queue) const {
  std::size_t job = 0;
  const auto take_job = [&] {
    const std::scoped_lock lock{queue.mutex};
    // A borrowed core goes back as soon as another measurement arrives.
    const bool is_ours = !is_borrowed || claim_->cores(1).size() > 1;
    if (queue.next == queue.jobs.size() || !queue.errors.empty() || !is_ours) return false;
    job = queue.next++;
    queue.starting(queue.jobs[job].play.subject);
    return true;
  };
  try {
    std::optional<Match> match;
    while (take_job()) queue.results[job] = play_on(core, queue.jobs[job], match);
    if (match) match->quit();
  } catch (...) {
    const std::scoped_lock lock{queue.mutex};
    queue.errors[job] = std::current_exception();
  }
}

OneCore::Result OneCore::play_on(int core, const Job& job, std::optional<Match>& match) const {
  GameOptions options{Rivals::if_suspending(plan_.config.suspend)};
  Play play = job.play;
  if (job.footprint) {
    if (!plan_.suite.reuse_process)
      options.patience = patience_for(*job.footprint, play.players.front()->run.machine.cores);
    for (const double ms : job.footprint->cpu_ms) play.most_cpu_ms.push_back(2.5 * ms + 1);
  }
  const Clock::time_point started = Clock::now();
  Result result;
  claim_->run_on(core, [&] {
    if (!match) match.emplace(plan_, testbed_, options);
    result.played = match->play(play);
    if (plan_.suite.reuse_process) return;
    match->quit();
    match.reset();
  });
  result.time = Clock::now() - started;
  return result;
}

OneCore::Result OneCore::recover(const Job& job, const std::exception_ptr& error,
                                 bool had_company) {
  if (!job.footprint) std::rethrow_exception(error);
  std::string clash;
  try {
    std::rethrow_exception(error);
  } catch (const Cancelled&) {
    throw;
  } catch (const Crawls& crawl) {
    return {.trouble = crawl.what()};
  } catch (const TimedOut& hang) {
    return {.trouble = breakage_ = hang.what()};
  } catch (const Error& failure) {
    // A copy that finds its port or its file taken gives up. One that is killed has a bug.
    const std::string what = first_line(failure.what(), 300);
    if (had_company && what.find("was killed by") == std::string::npos) clash = what;
  }

  allows_company_ &= clash.empty();
  Result result;
  try {
    std::optional<Match> match;
    result = play_on(claim_->cores(1).front(), job, match);
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& again) {
    return {.trouble = breakage_ = again.what()};
  }
  // A game that fails only now and then is not excused by its core.
  if (clash.empty()) std::rethrow_exception(error);
  result.clash = clash;
  return result;
}

}  // namespace perfd
