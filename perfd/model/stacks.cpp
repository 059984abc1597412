#include "perfd/model/stacks.hpp"

#include <optional>

#include "perfd/support/text.hpp"

namespace perfd {

std::size_t owner_of(const Stack& stack) {
  // Such as a package's header, which answers only if nothing in the repository called it.
  std::optional<std::size_t> from_elsewhere;
  for (std::size_t depth = stack.size(); depth-- > 0;) {
    if (stack[depth]->kind != CodeKind::game) continue;
    if (!stack[depth]->function.file.starts_with('/')) return depth;
    if (!from_elsewhere) from_elsewhere = depth;
  }
  // The C library starts every thread, so its name would say nothing.
  std::size_t library = 0;
  while (library + 1 < stack.size() &&
         (library == 0 || stack[library]->function.name.starts_with("[libc.") ||
          stack[library]->function.name.starts_with("[libstdc++.")))
    ++library;
  return from_elsewhere.value_or(library);
}

const StackFrame* StackTable::add(StackFrame frame) {
  frame.function.name = printable(first_line(frame.function.name, max_name_bytes));
  return &*frames_.insert(std::move(frame)).first;
}

const Stack* StackTable::add(Stack stack) {
  const auto leave_out_until = [&](std::size_t first_kept) {
    stack.erase(stack.begin() + 2, stack.begin() + static_cast<std::ptrdiff_t>(first_kept));
    stack[1] = add(StackFrame{{"[calls left out]"}});
  };
  if (stack.size() > max_depth) leave_out_until(stack.size() - max_depth + 2);
  if (stacks_.size() >= max_stacks && !stacks_.contains(stack)) {
    stack.resize(owner_of(stack) + 1);
    if (stack.size() > 2) leave_out_until(stack.size() - 1);
  }
  return &*stacks_.insert(std::move(stack)).first;
}

}  // namespace perfd
