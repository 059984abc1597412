#include "perfd/model/case.hpp"

#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

Size Size::parse(std::string_view text) {
  const auto side = [](std::string_view digits) {
    const int pixels = parse_number<int>(digits).value_or(0);
    return pixels <= max_side ? pixels : 0;
  };
  const std::size_t cross = text.find('x');
  if (cross != std::string_view::npos) {
    const Size size{side(text.substr(0, cross)), side(text.substr(cross + 1))};
    if (size.width > 0 && size.height > 0) return size;
  }
  throw Error{"\"{}\" is not a size such as 640x360, with sides from 1 to {}", text, max_side};
}

std::string to_string(Size size) {
  return fmt::format("{}x{}", size.width, size.height);
}

std::string to_string(const Case& subject) {
  const std::string rung = subject.entities ? fmt::format("/{}", *subject.entities) : "";
  if (subject.size == no_size) return subject.scene + rung;
  return fmt::format("{}{} at {}", subject.scene, rung, to_string(subject.size));
}

std::string first_and_more(const Case& first, std::size_t count) {
  return to_string(first) + (count > 1 ? fmt::format(" and {} more", count - 1) : "");
}

}  // namespace perfd
