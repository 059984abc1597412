// Frames that are drawn in memory and copied to an X window, as by SDL's software path. Seen at
// this level, every version of SDL looks the same, and one that is linked statically too.
#include <cstring>
#include <utility>

#include <X11/Xlib.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/time/stopwatch.hpp"
#include "game/bench/wrap/x11/events.hpp"
#include "game/bench/wrap/x11/windows.hpp"

namespace perfd::wrap {
namespace {

struct Blit {
  Drawable window;
  XImage* image;
  int from_x, from_y, to_x, to_y;
  unsigned width, height;
};

/// Keeps a copy of the window, since a game may send only the parts that have changed.
class SoftwareScreen final : public Screen {
 public:
  bool has_gpu() const override { return false; }
  std::string renderer() override { return "software"; }
  void finish() override {}
  Extent size() override { return canvas_.size; }
  Pixels read_pixels() override {
    Pixels pixels = canvas_;
    for (std::uint32_t& colour : pixels.colours) colour &= 0xff'ffffU;
    return pixels;
  }

  void put(const Blit& blit, const std::function<void()>& really_put) {
    {
      const OffClock displaying;
      const SystemWork ours;
      paint(blit);
      really_put();
    }
    const bool is_whole =
        Extent{static_cast<int>(blit.width), static_cast<int>(blit.height)} == canvas_.size;
    // A game that sends its frame in parts looks at its input between one frame and the next.
    is_due_ |= is_whole || has_polled_since_frame();
    if (is_whole) whole_frames_ += 1;
  }

  /// The parts of a frame are sent together.
  void flush(const std::function<void()>& really_flush) {
    if (!std::exchange(is_due_, false)) return really_flush();
    whole_frames_ = 0;
    end_frame(*this, really_flush);
  }

  /// For a game that leaves the flushing to Xlib.
  void end_unflushed_frame() {
    if (whole_frames_ > 0) flush([] {});
  }

 private:
  void paint(const Blit& blit) {
    XImage& image = *blit.image;
    const std::pair source{blit.window, Extent{image.width, image.height}};
    if (std::exchange(source_, source) != source) {
      const Extent size = size_of_window(blit.window);
      if (size != canvas_.size) canvas_ = {size, std::vector<std::uint32_t>(size.area())};
    }
    const int left = std::max({0, -blit.to_x, -blit.from_x});
    const int right = std::min(
        {static_cast<int>(blit.width), canvas_.size.width - blit.to_x, image.width - blit.from_x});
    const int bottom = std::min({static_cast<int>(blit.height), canvas_.size.height - blit.to_y,
                                 image.height - blit.from_y});
    for (int row = std::max({0, -blit.to_y, -blit.from_y}); row < bottom && left < right; ++row) {
      const std::ptrdiff_t from_row = blit.from_y + row, to_row = blit.to_y + row;
      std::uint32_t* const to = &canvas_.colours[to_row * canvas_.size.width + blit.to_x + left];
      if (image.bits_per_pixel == 32) {
        const char* const from = image.data + from_row * image.bytes_per_line;
        std::memcpy(to, from + sizeof *to * (blit.from_x + left), sizeof *to * (right - left));
        continue;
      }
      for (int column = left; column < right; ++column)
        to[column - left] = image.f.get_pixel(&image, blit.from_x + column, blit.from_y + row);
    }
  }

  Pixels canvas_;
  std::pair<Drawable, Extent> source_;
  bool is_due_ = false;
  int whole_frames_ = 0;
};

/// Set by a thread's first blit: the frame is that thread's to end.
constinit thread_local SoftwareScreen* software = nullptr;

int put_image(const Blit& blit, const void* caller, const auto& really_put) {
  // A software OpenGL shows its frames this way too.
  if (this_thread.system_depth > 0 || is_system_code(caller) || !is_game_window(blit.window))
    return really_put();
  static auto& screen = *new SoftwareScreen;
  software = &screen;
  screen.end_unflushed_frame();
  int result = 0;
  screen.put(blit, [&] { result = really_put(); });
  return result;
}

int flush_requests(const void* caller, const auto& really_flush) {
  if (software == nullptr || this_thread.system_depth > 0 || is_system_code(caller))
    return really_flush();
  int result = 0;
  software->flush([&] { result = really_flush(); });
  return result;
}

}  // namespace

HOOK(int, XPutImage, Display* display, Drawable window, GC context, XImage* image, int from_x,
     int from_y, int to_x, int to_y, unsigned width, unsigned height) {
  return put_image({window, image, from_x, from_y, to_x, to_y, width, height}, CALLER, [&] {
    return real(display, window, context, image, from_x, from_y, to_x, to_y, width, height);
  });
}

HOOK(int, XShmPutImage, Display* display, Drawable window, GC context, XImage* image, int from_x,
     int from_y, int to_x, int to_y, unsigned width, unsigned height, int notifies) {
  return put_image({window, image, from_x, from_y, to_x, to_y, width, height}, CALLER, [&] {
    return real(display, window, context, image, from_x, from_y, to_x, to_y, width, height,
                notifies);
  });
}

HOOK(int, XSync, Display* display, int discards) {
  return flush_requests(CALLER, [&] { return real(display, discards); });
}

HOOK(int, XFlush, Display* display) {
  return flush_requests(CALLER, [&] { return real(display); });
}

}  // namespace perfd::wrap
