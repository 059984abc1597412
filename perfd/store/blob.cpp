#include "perfd/store/blob.hpp"

#include <array>

#include <fmt/format.h>
#include <openssl/sha.h>
#include <zstd.h>

#include "perfd/support/error.hpp"

namespace perfd {
namespace {

std::size_t checked(unsigned long long result) {
  if (ZSTD_isError(result) != 0) throw Error{"zstd: {}", ZSTD_getErrorName(result)};
  return result;
}

}  // namespace

std::string compress(std::string_view bytes) {
  std::string result(ZSTD_compressBound(bytes.size()), '\0');
  result.resize(checked(ZSTD_compress(result.data(), result.size(), bytes.data(), bytes.size(),
                                      ZSTD_CLEVEL_DEFAULT)));
  return result;
}

std::string decompress(std::string_view compressed) {
  std::string result(checked(ZSTD_getFrameContentSize(compressed.data(), compressed.size())), '\0');
  checked(ZSTD_decompress(result.data(), result.size(), compressed.data(), compressed.size()));
  return result;
}

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

}  // namespace perfd
