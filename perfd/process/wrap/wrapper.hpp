#pragma once

#include <map>
#include <mutex>
#include <set>

#include "perfd/process/wrap/private_display.hpp"
#include "perfd/process/wrap/scratch_folder.hpp"

namespace perfd {

inline constexpr const char* wrapper_file_name = "libperfd-wrap.so";

/// Starts games with the wrapper preloaded, and holds what they all share. game/bench/wrap/ is the
/// other end.
class Wrapper {
 public:
  /// Throws if the library is not installed with us.
  Wrapper();

  GameProcess launch(const Build& build, const Settings& settings, const WrappedLaunch& launch,
                     std::stop_token stop);

 private:
  std::map<std::string, std::string> display_for(Size window, const std::stop_token& stop);

  std::filesystem::path library_;
  ScratchFolder folder_{std::filesystem::temp_directory_path()};
  std::mutex mutex_;
  /// By the size of their screens.
  std::map<Size, PrivateDisplay> displays_;
};

}  // namespace perfd
