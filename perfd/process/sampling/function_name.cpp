#include "perfd/process/sampling/function_name.hpp"

#include <algorithm>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace perfd::sampling {
namespace {

std::string demangled(const std::string& symbol) {
  // Or a C function called `f` would be taken for the type `float`.
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> text{
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
  return text ? text.get() : symbol;
}

/// How much of the text is an operator's name, whose signs are no brackets.
std::size_t operator_length(std::string_view text) {
  constexpr std::string_view word = "operator";
  if (!text.starts_with(word) || text.size() == word.size()) return 0;
  const std::string_view rest = text.substr(word.size());
  if (rest.starts_with("()") || rest.starts_with("[]")) return word.size() + 2;
  const std::size_t end =
      rest.starts_with(' ') ? rest.find_first_of("(<") : rest.find_first_not_of("<>=!+-*/%^&|~,");
  return end == 0 ? 0 : word.size() + std::min(end, rest.size());
}

}  // namespace

std::string function_name(std::string_view symbol) {
  // `.cold`, `.isra.0` and `@GLIBC_2.14` mark parts and versions of one function.
  std::string text = demangled(std::string{symbol.substr(0, symbol.find_first_of(".@", 1))});
  constexpr std::string_view anonymous = "(anonymous namespace)::";
  for (std::size_t at = 0; (at = text.find(anonymous, at)) != std::string::npos;)
    text.erase(at, anonymous.size());

  std::string name;
  int depth = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool starts_word = name.empty() || name.back() == ':';
    if (const std::size_t length = operator_length(&text[at]); length > 0 && starts_word) {
      if (depth == 0) name += text.substr(at, length);
      at += length - 1;
      if (text[at + 1] == ' ') ++at;
    } else if (text[at] == '(' && depth == 0 && !name.empty() && name != "decltype") {
      break;
    } else if (text[at] == '<' || text[at] == '(' || text[at] == '[') {
      ++depth;
    } else if (text[at] == '>' || text[at] == ')' || text[at] == ']') {
      --depth;
    } else if (depth == 0 && text[at] == ' ' && text[at + 1] != '(') {
      // All so far was the type that it returns.
      name.clear();
    } else if (depth == 0 && text[at] != ' ') {
      name += text[at];
    }
  }
  return name.empty() ? text : name;
}

}  // namespace perfd::sampling
