#include "perfd/formats/base64.hpp"

#include <openssl/evp.h>

#include "perfd/support/error.hpp"

namespace perfd {
namespace {

int convert(int (*block)(unsigned char*, const unsigned char*, int), std::string& to,
            std::string_view from) {
  return block(reinterpret_cast<unsigned char*>(to.data()),
               reinterpret_cast<const unsigned char*>(from.data()), static_cast<int>(from.size()));
}

}  // namespace

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  convert(EVP_EncodeBlock, text, bytes);
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size(), '\0');
  // OpenSSL counts the padding as bytes.
  const int padding = (text.ends_with("=") ? 1 : 0) + (text.ends_with("==") ? 1 : 0);
  const int length = convert(EVP_DecodeBlock, bytes, text) - padding;
  if (length < 0) throw Error{"the picture is not base64"};
  bytes.resize(length);
  return bytes;
}

}  // namespace perfd
