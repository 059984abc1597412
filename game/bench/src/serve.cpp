// The C++ interface, in which the library owns the loop.
#include <cstdlib>
#include <string_view>

#include "connection.hpp"
#include "perfd/bench.hpp"
#include "responder.hpp"

namespace perfd::bench {

bool driver_attached() {
  const char* flag = std::getenv("PERFD_BENCH");
  return flag != nullptr && std::string_view{flag} == "1";
}

int serve(const Game& game) {
  detail::Connection driver;
  return driver.is_open() ? serve(game, driver.requests(), driver.replies()) : EXIT_FAILURE;
}

int serve(const Game& game, std::istream& requests, std::ostream& replies) {
  detail::Responder responder{game, detail::Build::known, requests, replies};
  while (responder.next_frame()) responder.attempt([&] { responder.recorder().run_phases(); });
  return EXIT_SUCCESS;
}

}  // namespace perfd::bench
