#include "game/scenes/draw/overlay.hpp"

#include <algorithm>

namespace scenes {

using engine::Rect;

void Overlay::end_frame(int draw_calls) {
  profile_.end_frame();
  draw_calls_ = draw_calls;
  std::shift_left(frame_ms_.begin(), frame_ms_.end(), 1);
  frame_ms_.back() = 0;
  for (const perfd::bench::ScopeTime& scope : profile_.scopes()) {
    if (scope.depth == 0) frame_ms_.back() += static_cast<float>(scope.ms);
  }
}

void Overlay::draw(Brush& brush, engine::Canvas canvas) const {
  constexpr float line_height = 9;
  constexpr glm::vec2 graph{150, 50};
  const glm::vec2 corner = brush.begin_overlay(canvas).corner + glm::vec2{8, 38};
  const float height = graph.y + line_height * (profile_.scopes().size() + 2) + 18;
  brush.panel({corner, {198, height}}, Ink::faint);

  glm::vec2 pen = corner + glm::vec2{6, 10};
  const auto print = [&](std::string_view line, Ink ink) {
    brush.text(line, pen, {ink, 1, Align::left});
    pen.y += line_height;
  };
  print(Label{"{:.2f} ms, {} draw calls", frame_ms_.back(), draw_calls_}, Ink::accent);
  draw_graph(brush, {pen, graph});
  pen.y += graph.y + line_height;
  print(Label{"{:<17}{:>8}{:>6}", "scope", "ms", "calls"}, Ink::faint);
  for (const auto& [name, depth, calls, ms] : profile_.scopes()) {
    print(Label{"{:{}}{:<{}}{:8.3f}{:6}", "", depth, name, std::max(17 - depth, 0), ms, calls},
          depth == 0 ? Ink::accent : Ink::text);
  }
}

void Overlay::draw_graph(Brush& brush, Rect place) const {
  constexpr float top_ms = 40;
  const float bottom = place.corner.y + place.size.y;
  const auto height_of = [&](float ms) { return std::min(ms / top_ms, 1.0F) * place.size.y; };
  for (std::size_t frame = 0; frame < frame_ms_.size(); ++frame) {
    const float ms = frame_ms_[frame];
    brush.fill({{place.corner.x + frame, bottom - height_of(ms)}, {1, height_of(ms)}},
               brush.color(ms <= 1000.0F / 60 ? Ink::mend : Ink::danger));
  }
  for (const int fps : {30, 60, 120}) {
    const float y = bottom - height_of(1000.0F / fps);
    brush.fill({{place.corner.x, y}, {place.size.x, 1}}, brush.color(Ink::text).faded(0.7F));
    brush.text(Label{"{}fps", fps}, {place.corner.x + place.size.x + 3, y},
               {Ink::faint, 1, Align::left});
  }
}

}  // namespace scenes
