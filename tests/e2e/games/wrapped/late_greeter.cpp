// Not Square, but a game with an adapter, which shows a loading screen before it greets.
#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "habits.hpp"

int main() {
  // Longer than the driver waits before it wonders whether a game will ever greet.
  constexpr double loading_s = 3.5;
  const square::Options options;
  const auto screen = square::open_screen(options);
  for (const double loaded_s = square::now_s() + loading_s; square::now_s() < loaded_s;) {
    screen->draw({});
    screen->present();
    square::limit_frame_rate(options, square::now_s() + 1.0 / 60);
  }

  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  std::puts(R"(@perfd {"protocol":1,"game":"late","scenes":[{"name":"loaded"}]})");
  for (std::array<char, 1000> line{}; std::fgets(line.data(), line.size(), stdin) != nullptr;) {
    if (std::strstr(line.data(), "quit") != nullptr) break;
    const char* frames = std::strstr(line.data(), "\"frames\":");
    if (frames == nullptr) {
      std::puts(R"(@perfd {"width":160,"height":120})");
      continue;
    }
    std::string times = "7";
    for (int left = std::atoi(std::strchr(frames, ':') + 1); left > 1; --left) times += ",7";
    std::printf("@perfd {\"channels\":{\"frame_ms\":[%s]}}\n", times.c_str());
  }
}
