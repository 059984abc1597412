#include "perfd/formats/input_file.hpp"

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <limits>

#include "perfd/formats/csv_reader.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/key_names.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

/// Long enough for a game that only looks at the keyboard now and then.
constexpr int frames_of_a_tap = 3;

/// The words of a line, in lower case, up to its comment.
class InputLine {
 public:
  explicit InputLine(std::string_view line) : rest_{line.substr(0, line.find('#'))} {}

  bool is_over() const { return rest_.find_first_not_of(blanks) == std::string_view::npos; }

  std::string word(std::string_view what) {
    if (is_over()) throw Error{"the line ends before {}", what};
    rest_.remove_prefix(rest_.find_first_not_of(blanks));
    std::string word{rest_.substr(0, rest_.find_first_of(blanks))};
    rest_.remove_prefix(word.size());
    for (char& letter : word)
      letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return word;
  }

  int number(std::string_view what, int least, int most) {
    const std::string text = word(what);
    const auto value = parse_number<int>(text);
    if (value && least <= *value && *value <= most) return *value;
    throw Error{R"({} must be a whole number from {} to {}, not "{}")", what, least, most,
                printable(abridged(text, 40))};
  }

  /// X has 16 bits for it. A drag may leave the window.
  int coordinate(std::string_view what) {
    using Limits = std::numeric_limits<std::int16_t>;
    return number(what, Limits::min(), Limits::max());
  }

 private:
  static constexpr std::string_view blanks = " \t\f\v";
  std::string_view rest_;
};

void read_input_line(InputLine line, std::vector<InputEvent>& events) {
  static const std::vector<std::string> actions{"down", "up", "move", "tap", "hold"};
  if (line.is_over()) return;
  const int frame = line.number("the frame that starts a line", 0, last_input_frame);
  const std::string action = abridged(line.word("its action: down, up, move, tap or hold"), 40);
  if (std::ranges::count(actions, action) == 0)
    throw Error{R"(no action "{}"{})", printable(action), suggestion(action, actions)};

  if (action == "move") {
    events.push_back({.frame = frame,
                      .kind = InputKind::move,
                      .x = line.coordinate("the move's x"),
                      .y = line.coordinate("the move's y")});
  } else {
    const auto [is_button, code] = parse_key_name(line.word("its key or button"));
    const InputKind down = is_button ? InputKind::button_down : InputKind::key_down;
    const InputKind up = is_button ? InputKind::button_up : InputKind::key_up;
    events.push_back({frame, action == "up" ? up : down, code});
    if (action == "tap" || action == "hold") {
      const int held = action == "tap" ? frames_of_a_tap
                                       : line.number("the frames to hold it", 1, last_input_frame);
      if (frame + held > last_input_frame) throw Error{"it ends after frame {}", last_input_frame};
      events.push_back({frame + held, up, code});
    }
  }
  if (!line.is_over()) {
    throw Error{R"("{}" is one word too many; a line has one event, and a comment starts with #)",
                printable(abridged(line.word(""), 40))};
  }
}

}  // namespace

std::vector<InputEvent> parse_input(std::string_view text, const std::string& origin) {
  if (text.find('\0') != std::string_view::npos)
    throw Error{"{}: it is not UTF-8 text; if it is UTF-16, save it as UTF-8", origin};
  text = without_byte_order_mark(text);
  std::vector<InputEvent> events;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
    try {
      read_input_line(InputLine{text.substr(0, end)}, events);
    } catch (const Error& error) {
      throw Error{"{}:{}: {}", origin, line, error.what()};
    }
    text.remove_prefix(end);
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
  }
  std::ranges::stable_sort(events, {}, &InputEvent::frame);
  return events;
}

std::vector<InputEvent> load_input(const std::filesystem::path& file) {
  return parse_input(read_file(file, max_input_bytes), file.string());
}

std::string serialize_input(std::span<const InputEvent> events) {
  std::string text;
  for (const auto& [frame, kind, code, x, y] : events) {
    const bool is_button = kind == InputKind::button_down || kind == InputKind::button_up;
    const bool is_down = kind == InputKind::button_down || kind == InputKind::key_down;
    text += kind == InputKind::move ? fmt::format("{} move {} {}\n", frame, x, y)
                                    : fmt::format("{} {} {}\n", frame, is_down ? "down" : "up",
                                                  name_of({is_button, code}));
  }
  return text;
}

}  // namespace perfd
