#include "options.hpp"

#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace square {
namespace {

class Arguments {
 public:
  Arguments(int argc, char** argv) : next_{argv + 1}, end_{argv + argc} {}

  bool empty() const { return next_ == end_; }
  const char* front() const { return *next_; }

  template <typename Value>
  bool take(std::string_view flag, Value& value) {
    if (flag != *next_) return false;
    ++next_;
    read(value);
    return true;
  }

 private:
  const char* word() {
    require(!empty(), "the last flag lacks its value");
    return *next_++;
  }
  static void read(bool& value) { value = true; }
  void read(int& value) { value = std::atoi(word()); }
  void read(std::string& value) { value = word(); }
  void read(Size& size) {
    require(std::sscanf(word(), "%dx%d", &size.width, &size.height) == 2, "a size is WxH");
  }

  char **next_, **end_;
};

}  // namespace

Options parse_options(int argc, char** argv) {
  Options options;
  for (Arguments arguments{argc, argv}; !arguments.empty();) {
    const char* flag = arguments.front();
    const auto take = [&](const char* name, auto& value) { return arguments.take(name, value); };
    const bool is_known =
        take("--size", options.size) || take("--resizable", options.resizable) ||
        take("--particles", options.particles) || take("--limiter", options.limiter) ||
        take("--log", options.log) || take("--loader", options.loader) ||
        take("--sleeper", options.sleeper) || take("--random", options.random) ||
        take("--save", options.save) || take("--uptime-from", options.uptime_from) ||
        take("--detour-from", options.detour_from) || take("--base-work", options.base_work) ||
        take("--work", options.work) || take("--work-from", options.work_from) ||
        take("--allocations", options.allocations) || take("--texture-kb", options.texture_kb) ||
        take("--quit-after", options.quit_after) || take("--exit-status", options.exit_status) ||
        take("--never-draw", options.never_draw) || take("--wait-at", options.wait_at) ||
        take("--read-stdin", options.read_stdin) || take("--still", options.still) ||
        take("--worker", options.worker) || take("--render-thread", options.render_thread) ||
        take("--then-exec", options.then_exec);
    require(is_known, flag);
  }
  if (const char* work = std::getenv("SQUARE_WORK")) options.work += std::atoi(work);
  return options;
}

void require(bool is_well, const char* what) {
  if (is_well) return;
  std::fprintf(stderr, "square: cannot go on: %s\n", what);
  std::exit(1);
}

}  // namespace square
