// Makes a game measurable, from C99 or from any language that can call C. The game keeps its loop:
//
//   static void set_up(void* world, int entities, int* width, int* height, uint32_t seed) {
//     reset(world, entities, *width, *height, seed);
//   }
//
//   perfd_game("my-game", "software", PERFD_THIS_BUILD);
//   perfd_scene("swarm", /*ladder=*/1, set_up, NULL, NULL, &world);
//   while (running && perfd_frame()) {
//     perfd_phase(PERFD_UPDATE);
//     perfd_scope physics = perfd_scope_begin("physics");  // reported as update/physics
//     step(&world);
//     perfd_scope_end(physics);
//     perfd_phase(PERFD_DRAW);
//     draw(&world);
//   }
//
// The driver is perfctl or perfd. Unless it started the game, these calls measure nothing and the
// game plays as usual. Strings are UTF-8, and need only last for the call. Scopes and perfd_fail
// are for any thread; all else, callbacks included, is for the one that calls perfd_frame.
#ifndef PERFD_BENCH_H
#define PERFD_BENCH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// 1 if the driver started this process. Then use a fixed tick, and turn vsync and input off.
int perfd_driver_attached(void);

// Describing the game, before the first perfd_frame.

enum {
  /// The game is not optimised. Without this, nothing is said of how it was built.
  PERFD_DEBUG = 1,
  /// Frames do not wait for the GPU.
  PERFD_NO_GPU_SYNC = 2
};

/// PERFD_DEBUG, if the file that uses this is compiled without optimisation.
#if defined(__OPTIMIZE__) || (defined(_MSC_VER) && !defined(_DEBUG))
#define PERFD_THIS_BUILD 0
#else
#define PERFD_THIS_BUILD PERFD_DEBUG
#endif

/// `renderer` names the GPU and its driver, and may be NULL. Each flag puts a warning in reports.
void perfd_game(const char* name, const char* renderer, int flags);

/// Goes back to frame 0. `entities` is 0 unless the scene is a ladder. If the framebuffer does not
/// get the size that is asked for, change `*width` and `*height` to the one it has.
typedef void (*perfd_setup_fn)(void* user, int entities, int* width, int* height, uint32_t seed);
/// Equal hashes show that two builds did the same work.
typedef uint64_t (*perfd_hash_fn)(void* user);
/// Fills `rgb` with the last frame: three bytes a pixel, top row first. It must not advance.
typedef void (*perfd_pixels_fn)(void* user, uint8_t* rgb, int width, int height);

/// Adds a scene. A ladder is one that takes an entity count. `hash` and `pixels` may be NULL.
void perfd_scene(const char* name, int ladder, perfd_setup_fn setup, perfd_hash_fn hash,
                 perfd_pixels_fn pixels, void* user);

typedef double (*perfd_counter_fn)(void* user);

/// Adds one number per frame, such as `draw_calls`. It is read after the frame, off the clock.
void perfd_counter(const char* name, perfd_counter_fn read, void* user);

// Playing.

/// Ends the last frame, and answers the driver. Returns 1 when the next frame is to be played, or 0
/// when it is time to quit. With no driver, or inside a callback, it only returns 1.
int perfd_frame(void);

enum { PERFD_UPDATE = 0, PERFD_DRAW = 1, PERFD_PRESENT = 2 };

/// The frame is in this phase until the next one, or its end. Call it outside any scope.
void perfd_phase(int phase);

/// One of the suite's `params`, or NULL. It lasts from the start of a setup until the next one.
/// Values other than strings arrive as JSON text: `true`, `2`.
const char* perfd_param(const char* name);

/// Has the driver stop with this message, once the callback or the frame is over. It is also
/// written to standard error, with or without a driver.
void perfd_fail(const char* message);

// Scopes. A scope's time is how much of the frame had at least one thread inside it.

/// 0 when nothing is being measured. It is safe to end or to detach that.
typedef uint64_t perfd_scope;

/// Begins a scope inside the innermost one that this thread has open, or else in `threads`.
///
/// A name that starts with a slash is a whole path, and so is the same on every thread. Name a job
/// like that, below the scope that waits for it: "/update/physics/collide".
perfd_scope perfd_scope_begin(const char* name);

/// Any thread may end a scope: once, and before the scope or the phase around it ends.
void perfd_scope_end(perfd_scope scope);

/// Lets a scope that this thread began run on without it, until some thread ends it. This thread's
/// later scopes are not inside it, and it may outlast its phase and its frame.
void perfd_scope_detach(perfd_scope scope);

#ifdef __cplusplus
}
#endif

#endif
