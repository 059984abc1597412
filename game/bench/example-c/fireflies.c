// Fireflies: chase them with the arrow keys. A whole game in C, with its own loop and a worker.
#include <SDL2/SDL.h>
#include <perfd/bench.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { jar_size = 40, jar_speed = 5, alarm_distance = 32, top_speed = 2, tick_ms = 16 };

typedef struct {
  int x, y, step_x, step_y;
  uint32_t random;
} Firefly;

typedef struct {
  SDL_Window* window;
  int width, height;
  SDL_Point jar;
  Firefly* flies;
  int count, caught, draw_calls;
  /// The worker waits for `start`, moves half of the flies, and posts `done`.
  SDL_sem *start, *done;
  bool is_closing;
} Game;

static int random_below(uint32_t* state, int limit) {
  *state = *state * 1664525U + 1013904223U;
  return (int)(*state >> 16) % limit;
}

static int clamp(int value, int low, int high) {
  return value < low ? low : value > high ? high : value;
}

static void scatter(const Game* game, Firefly* fly) {
  fly->x = random_below(&fly->random, game->width);
  fly->y = random_below(&fly->random, game->height);
}

static bool is_near_jar(const Game* game, const Firefly* fly, int distance) {
  return abs(fly->x - game->jar.x) < distance && abs(fly->y - game->jar.y) < distance;
}

static void move_flies(Game* game, int first, int end) {
  // Both threads run this. A whole path gives it the same name on each.
  const perfd_scope scope = perfd_scope_begin("/update/flies/move");
  for (Firefly* fly = game->flies + first; fly < game->flies + end; ++fly) {
    const bool flees = is_near_jar(game, fly, alarm_distance);
    const int push_x =
        flees ? clamp(fly->x - game->jar.x, -1, 1) : random_below(&fly->random, 3) - 1;
    const int push_y =
        flees ? clamp(fly->y - game->jar.y, -1, 1) : random_below(&fly->random, 3) - 1;
    fly->step_x = clamp(fly->step_x + push_x, -top_speed, top_speed);
    fly->step_y = clamp(fly->step_y + push_y, -top_speed, top_speed);
    fly->x = (fly->x + fly->step_x + top_speed * game->width) % game->width;
    fly->y = (fly->y + fly->step_y + top_speed * game->height) % game->height;
  }
  perfd_scope_end(scope);
}

static int work(void* user) {
  Game* game = user;
  while (SDL_SemWait(game->start) == 0 && !game->is_closing) {
    move_flies(game, game->count / 2, game->count);
    SDL_SemPost(game->done);
  }
  return 0;
}

static void update(Game* game, SDL_Point stick) {
  game->jar.x = clamp(game->jar.x + jar_speed * stick.x, 0, game->width);
  game->jar.y = clamp(game->jar.y + jar_speed * stick.y, 0, game->height);

  const perfd_scope flies = perfd_scope_begin("flies");
  SDL_SemPost(game->start);
  move_flies(game, 0, game->count / 2);
  SDL_SemWait(game->done);
  perfd_scope_end(flies);

  for (Firefly* fly = game->flies; fly < game->flies + game->count; ++fly) {
    if (!is_near_jar(game, fly, jar_size / 2)) continue;
    ++game->caught;
    scatter(game, fly);
  }
}

static void fill(Game* game, SDL_Rect area, Uint8 red, Uint8 green, Uint8 blue) {
  SDL_Surface* screen = SDL_GetWindowSurface(game->window);
  SDL_FillRect(screen, &area, SDL_MapRGB(screen->format, red, green, blue));
  ++game->draw_calls;
}

static void draw(Game* game) {
  game->draw_calls = 0;
  fill(game, (SDL_Rect){0, 0, game->width, game->height}, 10, 16, 40);
  for (const Firefly* fly = game->flies; fly < game->flies + game->count; ++fly) {
    fill(game, (SDL_Rect){fly->x - 1, fly->y - 1, 3, 3}, 230, 240, 90);
  }
  const SDL_Rect jar = {game->jar.x - jar_size / 2, game->jar.y - jar_size / 2, jar_size, jar_size};
  fill(game, jar, 140, 200, 230);
}

static void new_game(void* user, int entities, int* width, int* height, uint32_t seed) {
  Game* game = user;
  SDL_DestroyWindow(game->window);
  game->window = SDL_CreateWindow("Fireflies", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                  *width, *height, 0);
  const SDL_Surface* screen = SDL_GetWindowSurface(game->window);
  free(game->flies);
  game->flies = screen == NULL ? NULL : calloc((size_t)entities + 1, sizeof *game->flies);
  if (game->flies == NULL) {
    perfd_fail(screen == NULL ? SDL_GetError() : "there is no memory for the flies");
    return;
  }
  game->width = *width = screen->w;
  game->height = *height = screen->h;
  game->jar = (SDL_Point){game->width / 2, game->height / 2};
  game->count = entities;
  game->caught = 0;
  for (int index = 0; index < entities; ++index) {
    game->flies[index].random = (seed + (uint32_t)index) * 2654435761U;
    scatter(game, &game->flies[index]);
  }
}

static uint64_t state_hash(void* user) {
  const Game* game = user;
  uint64_t hash = (uint64_t)game->caught;
  for (const Firefly* fly = game->flies; fly < game->flies + game->count; ++fly) {
    hash = hash * 1099511628211U + (uint64_t)(fly->y * game->width + fly->x);
  }
  return hash;
}

static void read_pixels(void* user, uint8_t* rgb, int width, int height) {
  const SDL_Surface* screen = SDL_GetWindowSurface(((Game*)user)->window);
  SDL_ConvertPixels(width, height, screen->format->format, screen->pixels, screen->pitch,
                    SDL_PIXELFORMAT_RGB24, rgb, 3 * width);
}

static double draw_calls(void* user) {
  return ((const Game*)user)->draw_calls;
}

static SDL_Point arrow_keys(void) {
  const Uint8* down = SDL_GetKeyboardState(NULL);
  return (SDL_Point){down[SDL_SCANCODE_RIGHT] - down[SDL_SCANCODE_LEFT],
                     down[SDL_SCANCODE_DOWN] - down[SDL_SCANCODE_UP]};
}

static bool wants_to_quit(void) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT) return true;
  }
  return SDL_GetKeyboardState(NULL)[SDL_SCANCODE_ESCAPE];
}

/// Shows the score, and keeps to the pace of play.
static void rest(const Game* game, Uint32 frame_began) {
  char title[64];
  snprintf(title, sizeof title, "Fireflies: %d caught", game->caught);
  SDL_SetWindowTitle(game->window, title);
  SDL_Delay((Uint32)clamp(tick_ms - (int)(SDL_GetTicks() - frame_began), 0, tick_ms));
}

int main(int argc, char** argv) {
  if (SDL_Init(SDL_INIT_VIDEO) != 0) {
    perfd_fail(SDL_GetError());
    return EXIT_FAILURE;
  }
  Game game = {.start = SDL_CreateSemaphore(0), .done = SDL_CreateSemaphore(0)};
  const bool is_person = !perfd_driver_attached();
  if (is_person) {
    int width = 640, height = 360;
    new_game(&game, argc > 1 ? clamp(atoi(argv[1]), 1, 100000) : 100, &width, &height, 1);
    if (game.flies == NULL) return EXIT_FAILURE;
  }
  SDL_Thread* worker = SDL_CreateThread(work, "flies", &game);
  if (worker == NULL) {
    perfd_fail(SDL_GetError());
    return EXIT_FAILURE;
  }

  perfd_game("fireflies", "SDL surface", PERFD_THIS_BUILD);
  perfd_scene("meadow", /*ladder=*/1, new_game, state_hash, read_pixels, &game);
  perfd_counter("draw_calls", draw_calls, &game);

  while (perfd_frame()) {
    const Uint32 began = SDL_GetTicks();
    perfd_phase(PERFD_UPDATE);
    if (wants_to_quit()) break;
    update(&game, is_person ? arrow_keys() : (SDL_Point){1, 0});
    perfd_phase(PERFD_DRAW);
    draw(&game);
    perfd_phase(PERFD_PRESENT);
    SDL_UpdateWindowSurface(game.window);
    if (is_person) rest(&game, began);
  }

  game.is_closing = true;
  SDL_SemPost(game.start);
  SDL_WaitThread(worker, NULL);
  SDL_DestroySemaphore(game.start);
  SDL_DestroySemaphore(game.done);
  free(game.flies);
  SDL_Quit();
  return EXIT_SUCCESS;
}
