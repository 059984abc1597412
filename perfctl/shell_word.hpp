#pragma once

#include <string>

#include <boost/algorithm/string.hpp>

namespace perfd::cli {

/// Quoted, if it has to be.
inline std::string for_shell(const std::string& word) {
  if (boost::all(word, boost::is_alnum() || boost::is_any_of("_-./,="))) return word;
  return '\'' + boost::replace_all_copy(word, "'", "'\\''") + '\'';
}

}  // namespace perfd::cli
