#include "game/world/camp.hpp"

#include <random>

#include "game/world/geometry.hpp"
#include "game/world/hasher.hpp"

namespace world {

Camp::Camp(std::uint32_t seed) {
  std::minstd_rand random{seed};
  const auto up_to = [&](int limit) { return static_cast<float>(random() % limit); };
  for (std::size_t index = 0; index < workers_.size(); ++index) {
    Worker& worker = workers_[index];
    worker.trade = index % 2 == 0 ? Load::wood : Load::ore;
    const float side = worker.trade == Load::wood ? -1 : 1;
    const float lane = static_cast<float>(index) / worker_count - 0.5F;
    worker.site = {side * (205 + up_to(22)), 20 + 250 * lane};
    worker.home = {side * (30 + up_to(40)), 20 + 130 * lane};
    worker.position = worker.home;
    // So that the camp is busy from its first frame.
    for (auto head_start = random() % 1000; head_start > 0; --head_start) work(worker);
  }
  stock_ = {};
}

void Camp::tick() {
  ++now_;
  for (Worker& worker : workers_) {
    work(worker);
    if (now_ - worker.cheered_at < cheer_ticks) work(worker);
  }
}

void Camp::work(Worker& worker) {
  constexpr float stride = 0.55F;
  constexpr float rest_per_tick = 1.0F / 110;
  constexpr float work_per_tick = 1.0F / 260;
  if (worker.task != Task::walk) {
    worker.progress += worker.task == Task::rest ? rest_per_tick : work_per_tick;
    if (worker.progress < 1) return;
    worker.load = worker.task == Task::rest ? Load::none : worker.trade;
    worker.task = Task::walk;
    worker.progress = 0;
  }

  const glm::vec2 goal = worker.load == Load::none ? worker.site : worker.home;
  worker.move_to(step_towards(worker.position, goal, stride));
  if (worker.position != goal) return;
  if (worker.load == Load::none) {
    worker.task = worker.trade == Load::wood ? Task::chop : Task::dig;
  } else {
    ++stock_[static_cast<std::size_t>(worker.load)];
    worker.task = Task::rest;
    worker.load = Load::none;
  }
}

std::uint64_t Camp::state_hash() const {
  Hasher hasher;
  hasher.add(now_, stock(Load::wood), stock(Load::ore));
  for (const Worker& worker : workers_) hasher.add(worker.position, worker.progress);
  return hasher.hash();
}

}  // namespace world
