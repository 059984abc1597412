#include "game/scenes/draw/worker_art.hpp"

#include <cmath>
#include <numbers>

namespace scenes {
namespace {

using engine::Color;
using engine::Shape;
using glm::vec2;
using world::Load;
using world::Task;

constexpr Color skin{240, 196, 152}, shaded_skin{206, 150, 116}, hair{122, 72, 44};
constexpr Color tunic{70, 128, 150}, shaded_tunic{46, 88, 116}, apron{196, 170, 126};
constexpr Color trousers{92, 74, 88}, shaded_trousers{66, 52, 68}, leather{78, 50, 36};
constexpr Color straw{226, 190, 96}, shaded_straw{180, 140, 64}, ribbon{190, 62, 50};
constexpr Color wood{150, 100, 56}, cut_wood{224, 184, 124}, steel{196, 206, 220};
constexpr Color rock{112, 116, 134}, gold{255, 208, 84}, dark{40, 26, 34};

vec2 towards(float angle) {
  return {std::cos(angle), std::sin(angle)};
}

/// On the back: logs, a basket of ore, or an empty pack.
std::array<Shape, 4> burden(Load load, vec2 back) {
  const auto log = [&](float y) {
    return Shape::line(back + vec2{-5, y}, back + vec2{2, y - 3}, 1.8F, wood);
  };
  const auto lump = [&](vec2 at, float radius, Color color) {
    return Shape::ellipse(back + at, {radius, radius}, color);
  };
  if (load == Load::wood) {
    return {log(-2), log(2), lump({-5, -2}, 1.4F, cut_wood), lump({-5, 2}, 1.4F, cut_wood)};
  }
  if (load == Load::ore) {
    return {lump({-3, -3}, 3.2F, rock), lump({-4, -4}, 1.3F, gold), lump({-2, 1}, 3.8F, wood),
            lump({-3, 1}, 1.2F, shaded_straw)};
  }
  return {lump({0, -1}, 2.4F, leather), lump({0, 1}, 2.6F, leather), lump({-1, 0}, 1.5F, wood),
          lump({-1, -1}, 0.8F, gold)};
}

}  // namespace

std::array<Shape, 35> worker_shapes(WorkerPose pose) {
  const float wave = std::sin(2 * std::numbers::pi_v<float> * pose.frame / WorkerPose::frames);
  const bool works = pose.task == Task::chop || pose.task == Task::dig;
  // The tool goes up slowly and comes down at once.
  constexpr std::array<float, WorkerPose::frames> swings{0.1F, -0.6F, -1.2F, -1.6F, -0.5F, 0.4F};
  const float swing = works ? swings[pose.frame] : 0.9F;
  const float stride = pose.task == Task::walk ? 3.4F * wave : 0;
  const float breath = pose.task == Task::rest ? 0.6F * wave : 0;

  const vec2 hip{0, -7};
  const vec2 shoulder{works ? 1.2F + swing : 0.4F, -13 + breath};
  const vec2 head = shoulder + vec2{0.6F, -4.6F};
  const vec2 near_foot{1.6F + stride, -1}, far_foot{-1.6F - stride, -1};
  const vec2 near_hand = shoulder + 5.5F * towards(swing + 0.12F * stride);
  const vec2 far_hand = works ? near_hand : shoulder + 5.5F * towards(2 - 0.15F * stride);
  const vec2 along = towards(works ? swing - 0.35F : -0.9F);
  const vec2 across{-along.y, along.x};
  const vec2 tip = near_hand + 8.0F * along;
  const bool has_pick = pose.task == Task::dig || pose.load == Load::ore;
  const std::array<Shape, 4> load = burden(pose.load, shoulder + vec2{-4, 1});

  return {
      Shape::line(shoulder, far_hand, 1.3F, shaded_tunic),
      Shape::ellipse(far_hand, {1.4F, 1.4F}, shaded_skin),
      Shape::line(hip, far_foot, 1.5F, shaded_trousers),
      Shape::ellipse(far_foot + vec2{0.8F, 0}, {2.3F, 1.3F}, leather),
      Shape::line(hip, near_foot, 1.5F, trousers),
      Shape::ellipse(near_foot + vec2{0.8F, 0}, {2.3F, 1.3F}, leather),
      load[0],
      load[1],
      load[2],
      load[3],
      Shape::line(hip - vec2{0, 1}, shoulder + vec2{0, 1.5F}, 3.6F, shaded_tunic),
      Shape::line(hip + vec2{0.8F, -1}, shoulder + vec2{0.8F, 1.5F}, 2.8F, tunic),
      Shape::ellipse(hip + vec2{2, 0.5F}, {2, 2.8F}, apron),
      Shape::line(hip + vec2{-3, -1.5F}, hip + vec2{3, -1.5F}, 0.7F, leather),
      Shape::ellipse(hip + vec2{1.5F, -1.5F}, {0.9F, 0.9F}, gold),
      Shape::line(shoulder + vec2{-2, -1}, shoulder + vec2{2.5F, -0.5F}, 1.1F, ribbon),
      Shape::ellipse(head - vec2{1, 0}, {3.6F, 3.4F}, hair),
      Shape::ellipse(head + vec2{0.8F, 0}, {3.2F, 3.2F}, skin),
      Shape::ellipse(head + vec2{-1.5F, 0.4F}, {0.9F, 1.1F}, shaded_skin),
      Shape::ellipse(head + vec2{1.6F, 2.8F}, {2.4F, 1.3F}, hair),
      Shape::ellipse(head + vec2{4, 0.8F}, {1, 0.9F}, shaded_skin),
      Shape::ellipse(head + vec2{0.8F, 0}, {0.6F, 0.9F}, dark),
      Shape::ellipse(head + vec2{2.8F, 0}, {0.6F, 0.9F}, dark),
      Shape::ellipse(head - vec2{0, 4}, {3.3F, 2.4F}, straw),
      Shape::line(head + vec2{-2.6F, -3.2F}, head + vec2{2.6F, -3.2F}, 0.7F, ribbon),
      Shape::ellipse(head - vec2{0, 2}, {6.2F, 1}, shaded_straw),
      Shape::ellipse(head + vec2{1.5F, -2.3F}, {4.4F, 0.7F}, straw),
      Shape::line(near_hand - 2.0F * along, tip, 0.8F, wood),
      Shape::line(tip, tip + (has_pick ? 3.8F * across - along : 2.2F * across),
                  has_pick ? 0.9F : 1.9F, steel),
      Shape::line(tip, tip - (has_pick ? 3.8F * across + along : across), 0.9F, rock),
      Shape::ellipse(tip, {0.9F, 0.9F}, leather),
      Shape::line(shoulder, near_hand, 1.2F, skin),
      Shape::line(shoulder, (shoulder + near_hand) / 2.0F, 1.6F, tunic),
      Shape::ellipse(near_hand, {1.5F, 1.5F}, skin),
      Shape::ellipse(shoulder, {1.1F, 1}, apron),
  };
}

}  // namespace scenes
