#include "perfd/model/search.hpp"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <locale>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace perfd {
namespace {

std::wstring in_lower_case(const std::string& text) {
  static const std::locale unicode{"C.UTF-8"};
  return boost::to_lower_copy(boost::locale::conv::utf_to_utf<wchar_t>(text), unicode);
}

bool has_word(const std::string& text, const std::string& word) {
  // That is the usual kind, and many times faster to look for.
  if (std::ranges::all_of(word, isascii)) return strcasestr(text.c_str(), word.c_str()) != nullptr;
  return in_lower_case(text).find(in_lower_case(word)) != std::wstring::npos;
}

}  // namespace

bool is_hash_prefix(std::string_view text) {
  constexpr std::size_t fewest_digits = 4, most_digits = 64;
  return text.size() >= fewest_digits && text.size() <= most_digits &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

Search::Search(std::string_view text) : words_(1) {
  for (const unsigned char letter : text) {
    if (letter > ' ') {
      words_.back() += static_cast<char>(std::tolower(letter));
    } else {
      words_.emplace_back();
    }
  }
  std::erase(words_, "");
}

bool Search::matches(const std::string& text) const {
  return std::ranges::all_of(words_, [&](const std::string& word) { return has_word(text, word); });
}

bool Search::matches(const Commit& commit, std::span<const std::string> tags) const {
  return std::ranges::all_of(words_, [&](const std::string& word) {
    return (commit.hash.starts_with(word) && is_hash_prefix(word)) ||
           has_word(commit.subject, word) || has_word(commit.author, word) ||
           std::ranges::any_of(tags, [&](const std::string& tag) { return has_word(tag, word); });
  });
}

}  // namespace perfd
