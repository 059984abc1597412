#include "profiler.hpp"

#include <algorithm>
#include <mutex>
#include <type_traits>
#include <utility>

#include "perfd/scope.hpp"

namespace perfd::bench::detail {
namespace {

/// A worker's scope may span frames. But when it has open scopes from more frames than this, one
/// inside another, it is forgetting to end them.
constexpr int most_frames_in_a_nest = 4;

/// The scopes that a thread has begun, outermost first. Another thread may have ended some.
struct Nest {
  struct Level {
    Ticket ticket = 0;
    unsigned frame = 0;
    /// In how many different frames it and those around it began.
    std::uint8_t frames = 0;
    bool is_block = false;
  };

  template <typename Matches>
  std::optional<std::size_t> innermost(Matches matches) const {
    for (std::size_t level = depth; level-- > 0;) {
      if (matches(levels[level])) return level;
    }
    return std::nullopt;
  }

  std::optional<std::size_t> level_of(Ticket ticket) const {
    return innermost([&](const Level& level) { return level.ticket == ticket; });
  }

  /// Where to look for a vacant ticket: in this thread's own stretch of them.
  std::size_t hint() {
    static std::atomic<std::size_t> threads{0};
    if (number == 0) number = ++threads;
    return number * 16 + depth;
  }

  std::array<Level, ScopeTree::capacity + 2> levels{};
  std::size_t depth = 0;
  std::size_t number = 0;
};

thread_local Nest this_threads_nest;

}  // namespace

static_assert(std::is_trivially_destructible_v<Profiler>);
Profiler shared_profiler;

void enter_scope(Profiler& profiler, const char* name) noexcept {
  profiler.enter_block(name);
}

void leave_scope(Profiler& profiler) noexcept {
  profiler.leave_block();
}

/// `find` is given the scope that this thread is in, if any, and returns the one to open.
template <typename Find>
Ticket Profiler::open(Find find, bool is_block) noexcept {
  Nest& nest = this_threads_nest;
  const auto enter = [&]() -> std::optional<std::size_t> {
    while (nest.depth > 0 && !tickets_.is_open(nest.levels[nest.depth - 1].ticket)) --nest.depth;
    Nest::Level level{0, frame_, 1, is_block};
    std::optional<std::size_t> around;
    if (nest.depth > 0) {
      const Nest::Level& outer = nest.levels[nest.depth - 1];
      around = Tickets::scope_of(outer.ticket);
      level.frames = static_cast<std::uint8_t>(outer.frames + (outer.frame != level.frame));
      if (level.frames > most_frames_in_a_nest) note(Mistake::piling_up, *around);
    }
    const auto scope = nest.depth < nest.levels.size() ? find(around) : std::nullopt;
    if (!scope) {
      note(Mistake::too_many);
      return std::nullopt;
    }
    nest.levels[nest.depth] = level;
    stopwatches_[*scope].enter();
    return scope;
  };
  const std::optional<Ticket> ticket = tickets_.issue(nest.hint(), enter);
  if (!ticket) note(Mistake::too_many_open);
  if (ticket.value_or(0) != 0) nest.levels[nest.depth++].ticket = *ticket;
  return ticket.value_or(0);
}

std::optional<std::size_t> Profiler::follow(std::optional<std::size_t> from,
                                            std::string_view path) noexcept {
  while (from && !path.empty()) {
    const std::string_view name = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name.size() > ScopeTree::longest_copied_name) note(Mistake::bad_name, *from);
    if (!name.empty()) from = tree_.child(*from, name, ScopeTree::Name::copied);
  }
  return from;
}

Ticket Profiler::begin(const char* path) noexcept {
  const std::string_view text = path != nullptr ? path : "";
  const auto find = [&](std::optional<std::size_t> around) {
    if (text.empty()) note(Mistake::bad_name, around.value_or(ScopeTree::root));
    if (text.substr(0, 1) == "/") return follow(ScopeTree::root, text);
    return follow(around ? around : follow(ScopeTree::root, "threads"), text);
  };
  return open(find, /*is_block=*/false);
}

void Profiler::end(Ticket ticket) noexcept {
  const auto leave = [&](std::size_t scope) {
    stopwatches_[scope].leave();
    Nest& nest = this_threads_nest;
    const std::optional<std::size_t> level = nest.level_of(ticket);
    if (!level) return;
    for (std::size_t inner = *level + 1; inner < nest.depth; ++inner) {
      const Ticket other = nest.levels[inner].ticket;
      // A C++ `Scope` that is kept, as in a coroutine, ends here and is no mistake.
      if (nest.levels[inner].is_block)
        tickets_.redeem(other, [&](std::size_t block) { stopwatches_[block].leave(); });
      if (tickets_.is_open(other)) note(Mistake::left_open, Tickets::scope_of(other), scope);
    }
    nest.depth = *level;
  };
  // A ticket from before the last setup is no mistake: its worker cannot know of that.
  if (!tickets_.redeem(ticket, leave) && tickets_.is_current(ticket))
    note(Mistake::not_open, Tickets::scope_of(ticket));
}

void Profiler::detach(Ticket ticket) noexcept {
  Nest& nest = this_threads_nest;
  const std::optional<std::size_t> level = nest.level_of(ticket);
  if (!level) return;
  for (std::size_t inner = *level + 1; inner < nest.depth; ++inner)
    nest.levels[inner - 1] = nest.levels[inner];
  --nest.depth;
}

void Profiler::enter_block(const char* name) noexcept {
  const auto find = [&](std::optional<std::size_t> around) {
    return tree_.child(around.value_or(ScopeTree::root), name, ScopeTree::Name::kept);
  };
  if (dropped_blocks_ > 0 || open(find, /*is_block=*/true) == 0) ++dropped_blocks_;
}

void Profiler::leave_block() noexcept {
  if (dropped_blocks_ > 0) {
    --dropped_blocks_;
    return;
  }
  const Nest& nest = this_threads_nest;
  if (const auto level = nest.innermost([](const Nest::Level& one) { return one.is_block; }))
    end(nest.levels[*level].ticket);
}

void Profiler::turn_on() noexcept {
  turn_off();
  tree_.clear();
  for (Stopwatch& stopwatch : stopwatches_) stopwatch.reset();
  laps_ = {};
  dropped_blocks_ = 0;
  const std::lock_guard guard{noting_};
  first_note_ = {};
  tickets_.open();
}

void Profiler::begin_frame() noexcept {
  ++frame_;
  // What workers did between two frames belongs to neither.
  for (std::size_t scope = 0; scope <= tree_.size(); ++scope) stopwatches_[scope].lap();
  begin_section("/");
}

void Profiler::begin_section(const char* path) noexcept {
  end(section_);
  section_ = begin(path);
}

void Profiler::end_frame() noexcept {
  end(std::exchange(section_, 0));
  for (std::size_t scope = 0; scope <= tree_.size(); ++scope)
    laps_[scope] = stopwatches_[scope].lap();
}

void Profiler::note(Mistake mistake, std::size_t scope, std::size_t outer) noexcept {
  const std::lock_guard guard{noting_};
  if (first_note_.mistake == Mistake::none) first_note_ = {mistake, scope, outer};
}

std::string Profiler::mistake() const {
  const Note first = [&] {
    const std::lock_guard guard{noting_};
    return first_note_;
  }();
  const auto named = [&](std::size_t scope) -> std::string {
    if (scope > tree_.size()) return "an unknown scope";
    return scope == ScopeTree::root ? "the frame" : '"' + tree_.path(scope) + '"';
  };
  switch (first.mistake) {
    case Mistake::none:
      break;
    case Mistake::too_many:
      return "has more than " + std::to_string(ScopeTree::capacity) +
             " scopes; is one inside a recursive function?";
    case Mistake::too_many_open:
      return "has more than " + std::to_string(Tickets::capacity) +
             " scopes open at once; is one never ended?";
    case Mistake::bad_name:
      return "has a scope in " + named(first.scope) + " whose name is empty, or over " +
             std::to_string(ScopeTree::longest_copied_name) + " bytes";
    case Mistake::not_open:
      return "ends " + named(first.scope) + " twice";
    case Mistake::left_open:
      return "still has " + named(first.scope) + " open " +
             (first.outer == ScopeTree::root ? "as a phase begins or the frame ends"
                                             : "at the end of " + named(first.outer)) +
             "; end it first, or detach it";
    case Mistake::piling_up:
      return "never ends " + named(first.scope) + ", which a thread begins again in later frames";
  }
  return {};
}

}  // namespace perfd::bench::detail
