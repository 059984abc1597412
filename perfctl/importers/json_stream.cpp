#include "perfctl/importers/json_stream.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <istream>

#include <nlohmann/json.hpp>

#include "perfd/support/error.hpp"

namespace perfd::importers {
namespace {

constexpr std::size_t block_bytes = std::size_t{64} << 10U;
/// The parser keeps all that it has read since the last string or number began.
constexpr std::size_t max_token_bytes = std::size_t{1} << 20U;

/// Passes JSON through, with null for each word that stands for a number that is not finite.
class FiniteJson final : public std::streambuf {
 public:
  FiniteJson(std::string_view head, std::istream& rest) : rest_{rest} { take(head); }

 private:
  int_type underflow() override {
    std::string block(block_bytes, '\0');
    while (gptr() == egptr() && rest_) {
      rest_.read(block.data(), block_bytes);
      take({block.data(), static_cast<std::size_t>(rest_.gcount())});
    }
    return gptr() == egptr() ? traits_type::eof() : traits_type::to_int_type(*gptr());
  }

  void take(std::string_view text) {
    ready_.clear();
    for (const char letter : text) {
      if (std::max(string_bytes_, word_.size()) > max_token_bytes)
        throw Error{"it has a value of over 1 MiB"};
      if (in_string_) {
        in_string_ = escaped_ || letter != '"';
        escaped_ = !escaped_ && letter == '\\';
        string_bytes_ = in_string_ ? string_bytes_ + 1 : 0;
      } else if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-') {
        word_ += letter;
        continue;
      } else {
        end_word();
        in_string_ = letter == '"';
      }
      ready_ += letter;
    }
    setg(ready_.data(), ready_.data(), ready_.data() + ready_.size());
  }

  void end_word() {
    if (word_.empty()) return;
    constexpr std::array<std::string_view, 4> not_finite{"NaN", "nan", "Infinity", "inf"};
    const std::string_view bare = std::string_view{word_}.substr(word_.starts_with('-') ? 1 : 0);
    ready_ += std::ranges::find(not_finite, bare) != not_finite.end() ? "null" : word_;
    word_.clear();
  }

  std::istream& rest_;
  std::string ready_, word_;
  bool in_string_ = false, escaped_ = false;
  std::size_t string_bytes_ = 0;
};

class Walker final : public Json::json_sax_t {
 public:
  explicit Walker(JsonVisitor& visitor) : visitor_{visitor} {}

  bool null() override { return give(nullptr); }
  bool boolean(bool value) override { return give(value); }
  bool number_integer(std::int64_t value) override { return give(value); }
  bool number_unsigned(std::uint64_t value) override { return give(value); }
  bool number_float(double value, const std::string&) override { return give(value); }
  bool string(std::string& value) override { return give(value); }
  bool binary(binary_t&) override { return true; }

  bool start_array(std::size_t) override { return enter(); }
  bool start_object(std::size_t) override { return enter(); }
  bool key(std::string& name) override {
    path_.erase(starts_.back()).append("/").append(name);
    return true;
  }
  bool end_array() override {
    path_.erase(starts_.back());
    starts_.pop_back();
    return true;
  }
  bool end_object() override {
    end_array();
    visitor_.on_object_end(path_);
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) override {
    throw Error{"it is not JSON, or is unfinished: {}", reason_of(error)};
  }

 private:
  bool enter() {
    if (std::ssize(starts_) == max_json_depth)
      throw Error{"it nests over {} levels deep", max_json_depth};
    starts_.push_back(path_.size());
    return true;
  }
  bool give(const Json& scalar) {
    visitor_.on_value(path_, scalar);
    return true;
  }

  JsonVisitor& visitor_;
  std::string path_;
  /// How long the path was at each open bracket.
  std::vector<std::size_t> starts_;
};

}  // namespace

void walk_json(std::string_view head, std::istream& rest, JsonVisitor& visitor) {
  FiniteJson filter{head, rest};
  std::istream stream{&filter};
  Walker walker{visitor};
  Json::sax_parse(stream, &walker);
}

}  // namespace perfd::importers
