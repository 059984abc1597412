#include "game/scenes/draw/stage.hpp"

#include <algorithm>

#include <glm/common.hpp>

#include "game/world/tuning.hpp"
#include "perfd/scope.hpp"

namespace scenes {
namespace {

using engine::ScreenPass;
using perfd::bench::Scope;

constexpr const char* storm_glsl = R"glsl(
uniform vec4 view;
uniform float seconds;
uniform vec3 moonlight;
uniform float fog;
uniform vec3 lantern;  // Its place, then its radius.
void main() {
  vec2 place = view.xy + screen * view.zw;
  vec2 offset = (place - lantern.xy) / lantern.z;
  float cloud = noise(place / 1400.0 + seconds * vec2(0.012, 0.004)).x;
  vec2 mist = noise(place / vec2(900.0, 480.0) + seconds * vec2(-0.016, 0.003));
  vec2 slanted = vec2(place.x + 0.3 * place.y, place.y);
  float rain = noise(slanted / vec2(520.0, 2600.0) - seconds * vec2(0.01, 0.16)).y;
  float ragged = noise(offset * 0.1 + seconds * vec2(0.02, 0.05)).y;

  float glow = max(1.0 - dot(offset, offset) * (0.7 + 0.6 * ragged), 0.0);
  float moon = 0.62 + 0.6 * smoothstep(0.35, 0.65, cloud) + 0.25 * smoothstep(0.5, 0.8, rain);
  float haze = smoothstep(0.36, 0.76, dot(mist, vec2(0.75, 0.25)));
  // Halved, so that a byte can hold light twice as bright as day.
  color = vec4(0.5 * (moonlight * moon + vec3(1.65, 0.92, 0.32) * glow * glow),
               fog * haze * (1.0 - 0.85 * glow));
}
)glsl";

constexpr const char* ground_glsl = R"glsl(
uniform sampler2D tile;
uniform vec4 view;  // In tiles.
void main() { color = vec4(texture(tile, view.xy + screen * view.zw).rgb, 1.0); }
)glsl";

constexpr const char* one_tap_glsl = R"glsl(
vec4 resolve(sampler2D scene) { return texelFetch(scene, ivec2(gl_FragCoord.xy), 0); }
)glsl";

/// Inside a texel of the art all four are the same, so it stays crisp and only edges blend.
constexpr const char* four_taps_glsl = R"glsl(
vec4 resolve(sampler2D scene) {
  ivec2 corner = ivec2(gl_FragCoord.xy) * 2;
  return 0.25 * ((texelFetch(scene, corner, 0) + texelFetch(scene, corner + ivec2(1, 0), 0)) +
                 (texelFetch(scene, corner + ivec2(0, 1), 0) + texelFetch(scene, corner + 1, 0)));
}
)glsl";

constexpr const char* composite_glsl = R"glsl(
uniform sampler2D scene, lightmap, emissive, bloom;
void main() {
  vec4 body = resolve(scene);
  vec4 light = texture(lightmap, uv);
  vec3 lit = body.rgb * mix(vec3(1.0), 2.0 * light.rgb, body.a);
  vec3 fogged = mix(lit, vec3(0.1, 0.13, 0.18) + 0.8 * light.rgb, light.a * body.a);
  vec2 off_center = screen - 0.5;
  float vignette = 1.0 - 0.85 * dot(off_center, off_center);
  color = vec4(fogged * vignette + texture(emissive, uv).rgb + 1.3 * texture(bloom, uv).rgb, 1.0);
}
)glsl";

}  // namespace

glm::vec2 view_size(engine::Canvas canvas) {
  const glm::vec2 pixels{canvas.size};
  return pixels * std::max(360 / pixels.y, 480 / pixels.x);
}

Stage::Stage(engine::Device& device, engine::SpriteBatch& batch, const Settings& settings,
             std::unique_ptr<engine::Noise> noise)
    : device_{device},
      batch_{batch},
      scene_scale_{settings.render_scale},
      emissive_scale_{settings.small_emissive ? 1 : scene_scale_},
      noise_{std::move(noise)},
      storm_{noise_->glsl() + storm_glsl},
      ground_{ground_glsl},
      composite_{std::string{scene_scale_ == 2 ? four_taps_glsl : one_tap_glsl} + composite_glsl} {}

void Stage::draw(const Shot& shot, Subject& subject, engine::Canvas canvas) {
  batch_.begin(shot.view);
  draw_lightmap(shot, subject, (canvas.size + 1) / 2);
  draw_scene(shot, subject, canvas.size * scene_scale_);
  draw_emissive(shot, subject, canvas.size * emissive_scale_);
  compose(blur_emissive(shot, canvas.size), canvas);
}

void Stage::draw_lightmap(const Shot& shot, Subject& subject, glm::ivec2 size) {
  const Scope scope{"lightmap"};
  const engine::Canvas canvas = lightmap_.canvas(size);
  storm_.use();
  noise_->bind(storm_);
  storm_.set("view", shot.view);
  storm_.set("seconds", static_cast<float>(shot.tick) / world::ticks_per_second);
  storm_.set("moonlight", shot.moonlight.fractions());
  storm_.set("fog", shot.fog);
  storm_.set("lantern", glm::vec3{shot.lantern, shot.lantern_radius});
  ScreenPass::draw(device_, canvas);
  subject.draw_lights(shot.view);
  batch_.flush();
}

void Stage::draw_scene(const Shot& shot, Subject& subject, glm::ivec2 size) {
  const engine::Canvas canvas = scene_.canvas(size);
  {
    const Scope scope{"ground"};
    const glm::vec2 tile{shot.ground.size()};
    ground_.use();
    ground_.set("tile", shot.ground, 0);
    ground_.set("view", engine::Rect{shot.view.corner / tile, shot.view.size / tile});
    ScreenPass::draw(device_, canvas);
  }
  subject.draw_bodies(shot.view);
  const Scope scope{"submit"};
  batch_.flush();
}

void Stage::draw_emissive(const Shot& shot, Subject& subject, glm::ivec2 size) {
  const Scope scope{"glows"};
  emissive_.canvas(size).clear(engine::transparent);
  subject.draw_glows(shot.view);
  batch_.flush();
}

const engine::Texture& Stage::blur_emissive(const Shot& shot, glm::ivec2 canvas_size) {
  const Scope scope{"bloom"};
  constexpr float spread = 7;
  const glm::ivec2 size = (glm::min(canvas_size, glm::ivec2{shot.view.size}) + 3) / 4;
  return blur_.apply(device_, emissive_.texture(), size, spread / shot.view.size);
}

void Stage::compose(const engine::Texture& bloom, engine::Canvas canvas) {
  const Scope scope{"resolve"};
  composite_.use();
  composite_.set("scene", scene_.texture(), 0);
  composite_.set("lightmap", lightmap_.texture(), 1);
  composite_.set("emissive", emissive_.texture(), 2);
  composite_.set("bloom", bloom, 3);
  ScreenPass::draw(device_, canvas);
}

}  // namespace scenes
