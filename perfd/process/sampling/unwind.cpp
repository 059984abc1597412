#include "perfd/process/sampling/unwind.hpp"

#include <dwarf.h>

#include "perfd/model/stacks.hpp"

namespace perfd::sampling {
namespace {

/// The largest frame of generated code that is searched for its caller.
constexpr Address most_scanned_bytes = 64 << 10;

/// Runs as much of DWARF's stack machine as compilers and linkers use in unwind tables.
class Evaluator {
 public:
  Evaluator(const Registers& registers, AddressSpace& space)
      : registers_{registers}, space_{space} {}

  std::optional<Address> value_of(const UnwindRule::Expression& steps, Address frame_address) {
    size_ = 0;
    for (const Dwarf_Op& step : steps) {
      const std::optional<Address> result = apply(step, frame_address);
      if (!result || size_ == stack_.size()) return std::nullopt;
      stack_[size_++] = *result;
    }
    return pop();
  }

  /// Such a rule gives the place where the register is saved, unless it says otherwise.
  std::optional<Address> saved_by(const UnwindRule::Expression& steps, Address frame_address) {
    const std::optional<Address> result = value_of(steps, frame_address);
    const bool is_value = steps.back().atom == DW_OP_stack_value || steps.back().atom == DW_OP_regx;
    return !result || is_value ? result : space_.read_word(*result);
  }

 private:
  Address pop() { return size_ > 0 ? stack_[--size_] : 0; }

  std::optional<Address> register_plus(Address number, Address offset) const {
    if (number >= Registers::count) return std::nullopt;
    return registers_.values[number] + offset;
  }

  std::optional<Address> apply(const Dwarf_Op& step, Address frame_address) {
    const Address atom = step.atom;
    if (atom >= DW_OP_lit0 && atom <= DW_OP_lit31) return atom - DW_OP_lit0;
    if (atom >= DW_OP_breg0 && atom <= DW_OP_breg31)
      return register_plus(atom - DW_OP_breg0, step.number);
    if (atom == DW_OP_bregx) return register_plus(step.number, step.number2);
    if (atom == DW_OP_regx) return register_plus(step.number, 0);
    if (atom == DW_OP_call_frame_cfa) return frame_address;
    const Address top = pop();
    switch (atom) {
      case DW_OP_stack_value:
        return top;
      case DW_OP_deref:
        return space_.read_word(top);
      case DW_OP_plus_uconst:
        return top + step.number;
      case DW_OP_plus:
        return pop() + top;
      case DW_OP_and:
        return pop() & top;
      case DW_OP_ge:
        return pop() >= top ? 1 : 0;
      case DW_OP_shl:
        return pop() << (top % 64);
      default:
        return std::nullopt;
    }
  }

  const Registers& registers_;
  AddressSpace& space_;
  std::array<Address, 8> stack_{};
  std::size_t size_ = 0;
};

enum class WalkEnd { outermost, no_rule, lost };

/// Adds frames for as long as the tables go, and leaves `registers` at the last.
WalkEnd walk(Registers& registers, AddressSpace& space, Backtrace& trace, bool is_guess) {
  while (trace.size() < StackTable::max_depth) {
    const Address pc = registers.pc() - (trace.empty() ? 0 : 1);
    const std::optional<CodePlace> place = is_guess ? space.find_code(pc) : space.place_of_code(pc);
    if (!place) return WalkEnd::lost;
    trace.push_back(*place);
    const UnwindRule* rule = place->module ? place->module->unwind_rule(place->address) : nullptr;
    if (rule == nullptr) return WalkEnd::no_rule;
    if (rule->registers.empty() || rule->registers.back().first != Registers::instruction_pointer)
      return WalkEnd::outermost;

    Evaluator evaluator{registers, space};
    const std::optional<Address> frame_address = evaluator.value_of(rule->frame_address, 0);
    if (!frame_address) return WalkEnd::lost;
    Registers caller = registers;
    caller.values[Registers::stack_pointer] = *frame_address;
    for (const auto& [number, steps] : rule->registers)
      caller.values[number] = evaluator.saved_by(steps, *frame_address).value_or(0);
    if (caller.pc() == 0) return WalkEnd::lost;
    registers = caller;
  }
  return WalkEnd::outermost;
}

/// Whether the word at `slot` is a return address from which the tables lead all the way out. If
/// so, adds those frames.
bool resume_walk_at(Address slot, Registers registers, AddressSpace& space, Backtrace& trace) {
  const Address word = space.read_word(slot).value_or(0);
  const std::optional<CodePlace> place = space.find_code(word);
  if (!place || place->module == nullptr) return false;
  const auto code = place->module->code_before(place->address, longest_call);
  // Only a pointer can lead from a file to code that is in none.
  const bool may_be_direct = trace.back().module != nullptr;
  if (code.empty() || !ends_in_call(code.first<longest_call>(), may_be_direct)) return false;

  if (slot == registers.values[Registers::frame_pointer] + sizeof slot)
    registers.values[Registers::frame_pointer] = space.read_word(slot - sizeof slot).value_or(0);
  registers.values[Registers::stack_pointer] = slot + sizeof slot;
  registers.values[Registers::instruction_pointer] = word;
  const std::size_t known = trace.size();
  if (walk(registers, space, trace, true) == WalkEnd::outermost) return true;
  trace.resize(known);
  return false;
}

}  // namespace

Backtrace unwind(const Registers& registers, AddressSpace& space) {
  space.forget_memory();
  Backtrace trace;
  Registers last = registers;
  if (walk(last, space, trace, false) != WalkEnd::no_rule) return trace;

  // Generated code has no tables. It may keep a frame pointer; if not, its caller must be sought.
  const Address beside_frame = last.values[Registers::frame_pointer] + sizeof(Address);
  if (beside_frame - last.sp() < 16 * most_scanned_bytes &&
      resume_walk_at(beside_frame, last, space, trace))
    return trace;
  for (Address slot = last.sp(); slot < last.sp() + most_scanned_bytes; slot += sizeof slot) {
    if (!space.read_word(slot) || resume_walk_at(slot, last, space, trace)) break;
  }
  return trace;
}

}  // namespace perfd::sampling
