#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct ZSTD_CCtx_s;

namespace perfd {

std::string compress(std::string_view bytes);
std::string decompress(std::string_view compressed);
std::string sha256_hex(std::string_view bytes);

/// `compress`, for bytes that come in pieces and need never be held together.
class Compressor {
 public:
  Compressor();

  void add(std::string_view bytes);
  /// Ends the input, and returns `size`.
  std::size_t finish();

  std::size_t size() const { return size_; }
  /// Appends the result, and frees it as it goes, so that there are never two copies.
  void move_to(std::string& destination);

 private:
  void feed(std::string_view bytes, bool is_last);

  std::shared_ptr<ZSTD_CCtx_s> context_;
  std::string waiting_;
  std::vector<std::string> pieces_;
  std::size_t size_ = 0;
};

}  // namespace perfd
