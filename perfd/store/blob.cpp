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

std::string decompress_in_pieces(std::string_view compressed) {
  const std::shared_ptr<ZSTD_DCtx> context{ZSTD_createDCtx(), ZSTD_freeDCtx};
  std::string result, piece(ZSTD_DStreamOutSize(), '\0');
  ZSTD_inBuffer input{compressed.data(), compressed.size(), 0};
  for (bool has_more = true; has_more;) {
    ZSTD_outBuffer output{piece.data(), piece.size(), 0};
    has_more = checked(ZSTD_decompressStream(context.get(), &output, &input)) != 0;
    if (has_more && output.pos == 0 && input.pos == input.size)
      throw Error{"zstd: it is cut short"};
    result.append(piece, 0, output.pos);
  }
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
  const unsigned long long size = ZSTD_getFrameContentSize(compressed.data(), compressed.size());
  if (size == ZSTD_CONTENTSIZE_UNKNOWN) return decompress_in_pieces(compressed);
  std::string result(checked(size), '\0');
  checked(ZSTD_decompress(result.data(), result.size(), compressed.data(), compressed.size()));
  return result;
}

std::string sha256_hex(std::string_view bytes) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

Compressor::Compressor() : context_{ZSTD_createCCtx(), ZSTD_freeCCtx} {
  // A run is packed by nine at once, and a longer search finds nothing more in noise.
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_compressionLevel, 1));
  checked(ZSTD_CCtx_setParameter(context_.get(), ZSTD_c_windowLog, 17));
}

void Compressor::add(std::string_view bytes) {
  // zstd suits itself to a small input only if it is given all of it at once.
  constexpr std::size_t most_waiting = std::size_t{128} << 10U;
  if (waiting_.size() + bytes.size() <= most_waiting) {
    waiting_ += bytes;
    return;
  }
  feed(waiting_, false);
  feed(bytes, false);
  waiting_.clear();
}

std::size_t Compressor::finish() {
  feed(waiting_, true);
  context_.reset();
  return size_;
}

void Compressor::move_to(std::string& destination) {
  for (std::string& piece : pieces_) destination += std::string{std::move(piece)};
}

void Compressor::feed(std::string_view bytes, bool is_last) {
  // Large enough for the allocator to give each back to the system.
  constexpr std::size_t piece_bytes = std::size_t{1} << 20U;
  std::array<char, 16384> made;
  ZSTD_inBuffer input{bytes.data(), bytes.size(), 0};
  for (bool has_more = true; has_more;) {
    ZSTD_outBuffer output{made.data(), made.size(), 0};
    const std::size_t unwritten = checked(ZSTD_compressStream2(
        context_.get(), &output, &input, is_last ? ZSTD_e_end : ZSTD_e_continue));
    if (pieces_.empty() || pieces_.back().size() >= piece_bytes) pieces_.emplace_back();
    pieces_.back().append(made.data(), output.pos);
    size_ += output.pos;
    has_more = is_last ? unwritten != 0 : input.pos < input.size;
  }
}

}  // namespace perfd
