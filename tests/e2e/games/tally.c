// A C game with no window, and a thread for each frame's job. Its params can make it go wrong.
#include <perfd/bench.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { passes = 1 };

typedef struct {
  int entities;
  int additions;
  uint64_t total;
} Tally;

static void* add_up(void* user) {
  Tally* tally = user;
  const perfd_scope scope = perfd_scope_begin("/update/wait/add");
  tally->additions = passes * tally->entities;
  for (int index = 0; index < tally->additions; ++index) tally->total = tally->total * 31 + 7;
  perfd_scope_end(scope);
  return NULL;
}

static void set_up(void* user, int entities, int* width, int* height, uint32_t seed) {
  *(Tally*)user = (Tally){.entities = entities, .total = seed};
  *width /= 2;
  *height /= 2;
  const char* complaint = perfd_param("complaint");
  if (complaint != NULL) perfd_fail(complaint);
}

static uint64_t hash(void* user) {
  return ((const Tally*)user)->total;
}

/// Line feeds, which a file in text mode would not keep as they are.
static void pixels(void* user, uint8_t* rgb, int width, int height) {
  (void)user;
  memset(rgb, '\n', (size_t)3 * (size_t)width * (size_t)height);
}

static double additions(void* user) {
  return ((const Tally*)user)->additions;
}

int main(void) {
  if (!perfd_driver_attached()) return EXIT_FAILURE;
  Tally tally = {0};
  perfd_game("tally", NULL, PERFD_THIS_BUILD);
  perfd_scene("sum", 1, set_up, hash, pixels, &tally);
  perfd_counter("additions", additions, &tally);
  while (perfd_frame()) {
    perfd_phase(PERFD_UPDATE);
    const perfd_scope wait = perfd_scope_begin("wait");
    pthread_t worker;
    if (pthread_create(&worker, NULL, add_up, &tally) != 0) return EXIT_FAILURE;
    pthread_join(worker, NULL);
    perfd_scope_end(wait);
  }
  return EXIT_SUCCESS;
}
