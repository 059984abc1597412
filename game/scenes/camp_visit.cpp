#include "game/scenes/camp_visit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "perfd/scope.hpp"

namespace scenes {

using engine::Rect;
using world::Camp;
using world::Task;

void CampVisit::load(Studio& studio) {
  studio_ = &studio;
  scenery_.emplace(studio, load_place(studio.assets, "camp", studio.tuning));
  painter_.emplace(studio.device, studio.batch);
  if (studio.settings.sprite_cache) painter_->prerender();
}

std::optional<Destination> CampVisit::update(const engine::Controls& controls) {
  if (controls.was_pressed(engine::Button::back)) return {{Destination::title}};
  if (selection_.update(controls, Camp::worker_count)) camp_.cheer(selection_.cursor);
  camp_.tick();
  return std::nullopt;
}

void CampVisit::draw(engine::Canvas canvas) {
  Shot shot = scenery_->shot(Rect::around({0, 0}, view_size(canvas)), camp_.now());
  shot.lantern_radius = 190 * flicker(camp_.now());
  studio_->stage.draw(shot, *this, canvas);

  Brush& brush = studio_->brush;
  const Rect screen = brush.begin_overlay(canvas);
  brush.rain(screen, camp_.now(), studio_->settings.rain_drops / 3);
  const glm::vec2 corner = screen.corner + glm::vec2{10, 16};
  brush.text("The camp", corner, {Ink::accent, 2, Align::left});
  brush.text(
      Label{"{} wood   {} ore", camp_.stock(world::Load::wood), camp_.stock(world::Load::ore)},
      {-corner.x, corner.y}, {.align = Align::right});
  brush.text("Arrows pick a worker   Space cheers them on   Esc goes back",
             {0, screen.size.y / 2 - 10}, {Ink::faint});
}

/// In layers, so that the batch changes texture only twice.
void CampVisit::draw_bodies(Rect view) {
  Brush& brush = studio_->brush;
  const std::span<const world::Worker> workers = camp_.workers();
  scenery_->draw_down_to(INFINITY, 0, view, camp_.now());
  const float pulse = 1 + 0.12F * std::sin(0.15F * camp_.now());
  brush.ring(Rect::around(workers[selection_.cursor].position, pulse * glm::vec2{26, 13}),
             brush.color(Ink::accent));
  {
    const perfd::bench::Scope scope{"workers"};
    std::array<std::size_t, Camp::worker_count> top_first{};
    std::iota(top_first.begin(), top_first.end(), 0);
    std::ranges::sort(top_first, {}, [&](std::size_t index) { return workers[index].position.y; });
    for (const std::size_t index : top_first) draw_worker(index, view);
  }
  for (const world::Worker& worker : workers) {
    if (worker.task != Task::chop && worker.task != Task::dig) continue;
    brush.bar(Rect::around(worker.position - glm::vec2{0, 28}, {12, 1}), worker.progress,
              Ink::mend);
  }
}

void CampVisit::draw_worker(std::size_t index, Rect view) {
  constexpr float flash_ticks = 20;
  const world::Worker& worker = camp_.workers()[index];
  const auto since_cheer = static_cast<float>(camp_.now() - worker.cheered_at);
  const float joy = std::max(1 - since_cheer / Camp::cheer_ticks, 0.0F);
  const float bounce = 7 * joy * std::abs(std::sin(0.2F * since_cheer));
  const float flash = 200 * std::max(1 - since_cheer / flash_ticks, 0.0F);
  const int ticks_per_frame = worker.task == Task::rest ? 14 : 6;
  const int frame = (camp_.now() / ticks_per_frame + static_cast<int>(index)) % WorkerPose::frames;
  painter_->draw({worker.task, worker.load, frame}, view, worker.position - glm::vec2{0, bounce},
                 worker.faces_left, static_cast<std::uint8_t>(flash));
}

void CampVisit::draw_glows(Rect view) {
  scenery_->draw_glows(view, camp_.now());
  Brush& brush = studio_->brush;
  constexpr int embers = 16;
  constexpr int ember_ticks = 112;
  for (int ember = 0; ember < embers; ++ember) {
    const float age = static_cast<float>((camp_.now() + 7 * ember) % ember_ticks) / ember_ticks;
    const glm::vec2 place{16 * age * std::sin(2.4F * ember + 4 * age), -6 - 54 * age};
    brush.fill(Rect{place}.grown(0.6F), brush.color(Ink::flame).as_light(1 - age));
  }
}

}  // namespace scenes
