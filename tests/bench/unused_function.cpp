// Never called. It only moves the code that is linked after it, by another amount for each EDIT.
#include <utility>

namespace {

volatile int sink = 0;

template <int... Values>
void store(std::integer_sequence<int, Values...> /*values*/) {
  [[maybe_unused]] const int stored[]{(sink = Values, 0)...};
}

}  // namespace

void unused_function() {
  store(std::make_integer_sequence<int, 37 * EDIT>{});
}
