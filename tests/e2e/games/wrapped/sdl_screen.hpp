#pragma once

// SDL.h would bring in every intrinsic of the processor.
#include <SDL2/SDL_events.h>
#include <SDL2/SDL_video.h>

#include "screen.hpp"

namespace square {

/// The window and its events, for a surface or a renderer to draw in.
class SdlScreen : public Screen {
 public:
  explicit SdlScreen(const Options& options) {
    require(SDL_VideoInit(nullptr) == 0, "no display");
    window_ = SDL_CreateWindow("Square", 0, 0, options.size.width, options.size.height,
                               options.resizable ? SDL_WINDOW_RESIZABLE : 0);
    require(window_ != nullptr, SDL_GetError());
  }

  Size size() const override {
    Size size;
    SDL_GetWindowSize(window_, &size.width, &size.height);
    return size;
  }

  std::optional<Event> poll_event() override {
    SDL_Event event;
    if (SDL_PollEvent(&event) == 0) return std::nullopt;
    return translate(event);
  }

  Event wait_for_event() override {
    SDL_Event event;
    require(SDL_WaitEvent(&event) == 1, "no event");
    return translate(event);
  }

 protected:
  SDL_Window* window_ = nullptr;

 private:
  static Key key_of(const SDL_KeyboardEvent& event) {
    switch (event.keysym.sym) {
      case SDLK_LEFT:
        return Key::left;
      case SDLK_RIGHT:
        return Key::right;
      case SDLK_UP:
        return Key::up;
      case SDLK_DOWN:
        return Key::down;
      case SDLK_ESCAPE:
        return Key::escape;
      default:
        return Key::other;
    }
  }

  static Event translate(const SDL_Event& event) {
    switch (event.type) {
      case SDL_KEYDOWN:
        return {Event::key_down, key_of(event.key)};
      case SDL_KEYUP:
        return {Event::key_up, key_of(event.key)};
      case SDL_MOUSEBUTTONDOWN:
        return {Event::click};
      case SDL_MOUSEMOTION:
        // SDL also says where the pointer came in, which is no move.
        if (event.motion.xrel == 0 && event.motion.yrel == 0) return {};
        return {.kind = Event::move, .x = event.motion.x, .y = event.motion.y};
      case SDL_QUIT:
        return {Event::close};
      default:
        return {};
    }
  }
};

}  // namespace square
