#pragma once

#include <functional>
#include <vector>

namespace perfd {

/// What `make` gives for each element, in order.
template <typename Make = std::identity>
auto collect(auto&& elements, Make make = {}) {
  std::vector<std::remove_cvref_t<decltype(std::invoke(make, *elements.begin()))>> result;
  result.reserve(elements.size());
  for (auto&& element : elements) result.push_back(std::invoke(make, element));
  return result;
}

}  // namespace perfd
