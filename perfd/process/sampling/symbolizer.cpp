#include "perfd/process/sampling/symbolizer.hpp"

#include <algorithm>
#include <ranges>

#include "perfd/process/sampling/function_name.hpp"
#include "perfd/process/wrap/wrapper.hpp"

namespace perfd::sampling {
namespace {

/// For code that has a name but no file to go by.
bool is_of_runtime(std::string_view name) {
  return name.starts_with("std::") || name.starts_with("__") || name == "_start";
}

/// Even if the game has its own, it is the caller that chose to allocate.
bool is_allocator(std::string_view name) {
  constexpr std::array names{"malloc", "calloc", "realloc", "aligned_alloc", "free"};
  return name.starts_with("operator new") || name.starts_with("operator delete") ||
         std::ranges::count(names, name) > 0;
}

/// To be told that the time is "in" one of these would be no help.
bool is_plumbing(std::string_view name) {
  constexpr std::array prefixes{"std::function::", "std::_Function_handler", "std::__invoke"};
  return std::ranges::any_of(prefixes, [&](const char* one) { return name.starts_with(one); });
}

StackFrame frame_for(const Module* module) {
  if (module == nullptr) return {{"[generated code]"}};
  const std::string name = module->path().filename();
  return {{name.starts_with('[') ? name : '[' + name + ']'}};
}

}  // namespace

DebugInfo* Symbolizer::debug_info_of(Module* module) {
  if (const auto known = debug_info_.find(module); known != debug_info_.end())
    return &known->second;
  if (module == nullptr || module->path().is_relative() || sources_.is_of_system(module->path()) ||
      module->path().filename() == wrapper_file_name)
    return nullptr;
  return &debug_info_.try_emplace(module, module->dwarf()).first->second;
}

std::vector<StackFrame> Symbolizer::describe(const CodePlace& place) {
  if (place.module == nullptr) return {frame_for(nullptr)};
  Module& module = *place.module;
  const Address address = place.address;
  DebugInfo* debug_info = debug_info_of(&module);
  const bool is_own = debug_info != nullptr;
  std::vector<StackFrame> frames;
  if (is_own) frames = debug_info->frames_at(address);
  if (frames.empty()) frames.emplace_back();
  // Where the debug information has no more than `operator()`, the symbol says whose it is.
  std::string& outermost = frames.front().function.name;
  if (outermost.empty() || outermost == "operator()" || outermost == "_M_invoke") {
    if (const std::string_view symbol = module.symbol_at(address); !symbol.empty())
      outermost = function_name(symbol);
  }
  if (outermost.empty()) return {frame_for(&module)};

  for (StackFrame& frame : frames) {
    auto& [name, file] = frame.function;
    if (!is_own || is_of_runtime(name) || (!file.empty() && sources_.is_of_system(file))) {
      frame = {{name}};
      continue;
    }
    frame.kind = CodeKind::game;
    if (!file.empty()) file = sources_.find(file);
    // Such as an interpreter in the user's home folder.
    const bool is_foreign = file.starts_with('/') && !sources_.is_in_root(module.path());
    if (is_foreign && access(file.c_str(), F_OK) != 0) frame = {{name}};
  }
  return frames;
}

std::vector<StackFrame> Symbolizer::describe_callee(const CodePlace& call, const CodePlace& next) {
  DebugInfo* debug_info = debug_info_of(call.module);
  if (debug_info == nullptr) return {};
  Module& module = *call.module;
  const auto is_next = [&](const Module::Callee& callee) {
    if (next.module != &module) return !callee.imported.empty();
    return callee.address && function_name(module.symbol_at(*callee.address)) ==
                                 function_name(module.symbol_at(next.address));
  };
  constexpr int most_jumps = 3;
  std::vector<StackFrame> frames;
  Module::Callee callee = module.callee_before(call.address + 1);
  for (int jumps = 0; jumps < most_jumps && callee.address && !is_next(callee); ++jumps) {
    const std::vector<Address> ends = debug_info->tail_calls_in(*callee.address);
    auto end =
        std::ranges::find_if(ends, [&](Address one) { return is_next(module.callee_before(one)); });
    if (ends.size() == 1) end = ends.begin();
    const bool is_known = end != ends.end();
    std::vector<StackFrame> jumper = describe({&module, is_known ? *end - 1 : *callee.address});
    // Its first instruction may be another's, inlined.
    if (!is_known) jumper.resize(1);
    std::ranges::move(jumper, std::back_inserter(frames));
    callee = is_known ? module.callee_before(*end) : Module::Callee{};
  }
  if (!callee.imported.empty()) frames.push_back({{function_name(callee.imported)}});
  return frames;
}

const Stack& Symbolizer::frames_at(const CodePlace& place, const CodePlace* next) {
  const auto [entry, is_new] = known_.try_emplace({place, next ? *next : CodePlace{.address = 1}});
  if (!is_new) return entry->second;
  std::vector<StackFrame> frames = describe(place);
  if (next != nullptr) std::ranges::move(describe_callee(place, *next), std::back_inserter(frames));
  for (StackFrame& frame : frames) {
    if (!is_plumbing(frame.function.name)) entry->second.push_back(table_.add(std::move(frame)));
  }
  return entry->second;
}

Stack Symbolizer::name(const Backtrace& trace) {
  Stack stack;
  // What has been called since the game's own code was last seen.
  Stack outside;
  const Module* last_module = nullptr;
  Module* last_own = nullptr;
  for (std::size_t depth = trace.size(); depth-- > 0;) {
    Module* module = trace[depth].module;
    for (const StackFrame* frame :
         frames_at(trace[depth], depth > 0 ? &trace[depth - 1] : nullptr)) {
      if (is_allocator(frame->function.name)) {
        if (outside.empty()) outside.push_back(table_.add({{frame->function.name}}));
        depth = 0;
        break;
      }
      if (frame->kind == CodeKind::game) {
        // What lies between two of its functions, such as std::sort, is no part of either.
        outside.clear();
        if (!stack.empty() && stack.back()->function == frame->function) stack.pop_back();
        stack.push_back(frame);
      } else if (outside.empty() && !stack.empty()) {
        outside.push_back(frame);
      } else if (outside.empty() || module != last_module) {
        const StackFrame* library = table_.add(frame_for(module));
        if (std::ranges::count(outside, library) == 0) outside.push_back(library);
      }
      last_module = module;
      const bool is_nameless = frame->function.name.starts_with('[');
      if (debug_info_.contains(module) && (is_nameless || outside.empty())) last_own = module;
    }
  }
  ++all_samples_;
  ++samples_[last_own];
  stack.insert(stack.end(), outside.begin(), outside.end());
  return stack;
}

std::string Symbolizer::advice() const {
  for (const auto& [module, samples] : samples_) {
    if (module == nullptr || 10 * samples < all_samples_ || module->dwarf() != nullptr) continue;
    return fmt::format(
        module->is_stripped()
            ? fmt::runtime("{} is stripped, so its functions have no names; build it "
                           "with -g, and without -s or strip")
            : fmt::runtime("{} has no debug information, so lines and inlined "
                           "functions cannot be named; add -g to its build"),
        module->path().filename().string());
  }
  if (samples_.size() != 1 || !samples_.contains(nullptr)) return "";
  return "no code of the game's own was seen, as when an interpreter runs it; its adapter can give "
         "stacks of its own, by the protocol's `profile` request";
}

}  // namespace perfd::sampling
