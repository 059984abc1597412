// The C interface, in which the game owns the loop. It describes a `Game` to the same responder.
#include <cstdio>
#include <exception>
#include <optional>
#include <stdexcept>

#include "connection.hpp"
#include "failure.hpp"
#include "perfd/bench.h"
#include "perfd/bench.hpp"
#include "perfd/scope.hpp"
#include "profiler.hpp"
#include "responder.hpp"

namespace perfd::bench::detail {
namespace {

struct Session {
  Game game{"game"};
  Build build = Build::unknown;
  Setup last_setup;
  /// From the first frame on.
  std::optional<Connection> driver;
  std::optional<Responder> responder;
  bool is_answering = false;
};

/// Null if there is no driver. It is never destroyed, since the game may exit inside a callback.
Session* session() {
  static Session* const only = driver_attached() ? new Session{} : nullptr;
  return only;
}

/// No exception may cross into C.
template <typename Action>
void with_session(Action action) noexcept {
  try {
    if (Session* const current = session()) action(*current);
  } catch (const std::exception& error) {
    perfd_fail(error.what());
  } catch (...) {
    perfd_fail("a callback threw an exception");
  }
}

template <typename Change>
void describe(const char* function, const char* name, Change change) noexcept {
  with_session([&](Session& current) {
    if (name == nullptr) throw std::invalid_argument{function + std::string{" needs a name"}};
    if (current.driver)
      throw std::logic_error{function + std::string{" must come before the first perfd_frame"}};
    change(current);
  });
}

Scene make_scene(Session& current, perfd_setup_fn setup, perfd_hash_fn hash, perfd_pixels_fn pixels,
                 void* user) {
  Scene scene;
  if (setup != nullptr) {
    scene.setup = [&current, setup, user](const Setup& asked) {
      current.last_setup = asked;
      Size size = asked.size;
      setup(user, asked.entities, &size.width, &size.height, asked.seed);
      return size;
    };
  }
  if (hash != nullptr) scene.state_hash = [hash, user] { return hash(user); };
  if (pixels != nullptr) {
    scene.pixels = [&current, pixels, user] {
      const Size size = current.responder->recorder().framebuffer();
      if (size.width < 1 || size.height < 1) throw std::range_error{"the framebuffer is empty"};
      Image image{size, std::vector<std::uint8_t>(std::size_t{3} * size.width * size.height)};
      pixels(user, image.rgb.data(), size.width, size.height);
      return image;
    };
  }
  return scene;
}

bool next_frame(Session& current) {
  if (!current.driver && current.driver.emplace().is_open()) {
    current.responder.emplace(current.game, current.build, current.driver->requests(),
                              current.driver->replies());
  }
  return current.responder && current.responder->next_frame();
}

}  // namespace
}  // namespace perfd::bench::detail

namespace detail = perfd::bench::detail;

int perfd_driver_attached(void) {
  return perfd::bench::driver_attached() ? 1 : 0;
}

void perfd_game(const char* name, const char* renderer, int flags) {
  detail::describe("perfd_game", name, [&](detail::Session& current) {
    current.game.name = name;
    current.game.renderer = renderer != nullptr ? renderer : "";
    current.game.gpu_sync = (flags & PERFD_NO_GPU_SYNC) == 0;
    current.game.debug = (flags & PERFD_DEBUG) != 0;
    current.build = current.game.debug ? detail::Build::known : detail::Build::unknown;
  });
}

void perfd_scene(const char* name, int ladder, perfd_setup_fn setup, perfd_hash_fn hash,
                 perfd_pixels_fn pixels, void* user) {
  detail::describe("perfd_scene", name, [&](detail::Session& current) {
    auto& scene = current.game.scenes.emplace_back(make_scene(current, setup, hash, pixels, user));
    scene.name = name;
    scene.ladder = ladder != 0;
  });
}

void perfd_counter(const char* name, perfd_counter_fn read, void* user) {
  detail::describe("perfd_counter", name, [&](detail::Session& current) {
    if (read == nullptr) throw std::invalid_argument{"perfd_counter needs a callback"};
    current.game.counters.push_back({name, [read, user] { return read(user); }});
  });
}

int perfd_frame(void) {
  bool goes_on = true;
  detail::with_session([&](detail::Session& current) {
    // A setup may show a loading screen, by the same code that ends any other frame.
    if (current.is_answering) return;
    current.is_answering = true;
    goes_on = false;
    goes_on = next_frame(current);
    current.is_answering = false;
  });
  return goes_on ? 1 : 0;
}

void perfd_phase(int phase) {
  // It is set only on the thread that plays the frames, and only during one.
  if (detail::active_profiler != &detail::shared_profiler) return;
  detail::with_session([&](detail::Session& current) {
    if (phase < PERFD_UPDATE || phase > PERFD_PRESENT)
      throw std::invalid_argument{"no phase " + std::to_string(phase) + "; they are 0, 1 and 2"};
    if (current.responder) current.responder->recorder().begin_phase(detail::Phase(phase));
  });
}

const char* perfd_param(const char* name) {
  const char* found = nullptr;
  detail::with_session([&](const detail::Session& current) {
    // `find` would allocate a string for the name, and this may be called in a frame.
    for (const auto& [key, value] : current.last_setup.params) {
      if (name != nullptr && key == name) found = value.c_str();
    }
  });
  return found;
}

void perfd_fail(const char* message) {
  const char* text = message != nullptr ? message : "the game failed";
  // The game may well exit before it gets to answer.
  std::fprintf(stderr, "%s\n", text);
  detail::fail(text);
}

perfd_scope perfd_scope_begin(const char* name) {
  return detail::shared_profiler.is_on() ? detail::shared_profiler.begin(name) : 0;
}

void perfd_scope_end(perfd_scope scope) {
  if (scope != 0) detail::shared_profiler.end(scope);
}

void perfd_scope_detach(perfd_scope scope) {
  if (scope != 0) detail::shared_profiler.detach(scope);
}
