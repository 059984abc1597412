#pragma once

#include <istream>
#include <memory>
#include <ostream>
#include <streambuf>

namespace perfd::bench::detail {

/// To the driver: over TCP if PERFD_CONNECT has its IPv4 HOST:PORT, or else the standard streams.
class Connection {
 public:
  /// If it fails, it says so on standard error.
  Connection();

  bool is_open() const { return requests_ != nullptr; }
  std::istream& requests() { return *requests_; }
  std::ostream& replies() { return *replies_; }

 private:
  std::unique_ptr<std::streambuf> socket_;
  std::iostream over_socket_{nullptr};
  std::istream* requests_ = nullptr;
  std::ostream* replies_ = nullptr;
};

}  // namespace perfd::bench::detail
