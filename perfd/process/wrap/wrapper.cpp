#include "perfd/process/wrap/wrapper.hpp"

#include "perfd/formats/environment.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/formats/input_file.hpp"
#include "perfd/process/process_tree.hpp"
#include "perfd/process/self.hpp"
#include "perfd/process/wrap/wrapped_game.hpp"

namespace perfd {
namespace {

namespace fs = std::filesystem;

using Environment = std::map<std::string, std::string>;

/// A suite's `env` may overrule these.
Environment steady_surroundings() {
  return {
      // No vsync, and no remark on that in the game's log.
      {"vblank_mode", "0"},
      {"MESA_DEBUG", "silent"},
      {"__GL_SYNC_TO_VBLANK", "0"},
      // Sound that is mixed, on the virtual clock, and played to nobody.
      {"SDL_AUDIODRIVER", "dummy"},
      {"ALSOFT_DRIVERS", "null"},
      {"ALSA_CONFIG_PATH", "/dev/null"},
      {"PULSE_SERVER", "unix:/dev/null"},
      {"JACK_NO_START_SERVER", "1"},
      // X, and its core input events.
      {"SDL_VIDEODRIVER", "x11"},
      {"GDK_BACKEND", "x11"},
      {"QT_QPA_PLATFORM", "xcb"},
      {"XDG_SESSION_TYPE", "x11"},
      {"SDL_MOUSE_RELATIVE_MODE_WARP", "1"},
      {"GDK_CORE_DEVICE_EVENTS", "1"},
      {"QT_XCB_NO_XI2", "1"},
      // Or a game that draws in memory would be timed with an upload to OpenGL.
      {"SDL_FRAMEBUFFER_ACCELERATION", "0"},
      // Nothing of the user's desktop, language or place.
      {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
      {"XMODIFIERS", "@im=none"},
      {"LC_ALL", "C.UTF-8"},
      {"LANG", "C.UTF-8"},
      {"LANGUAGE", "C"},
      {"TZ", "UTC"},
      // Perl orders its hashes anew in each process, whatever randomness it is given.
      {"PERL_HASH_SEED", "0"},
      // Packages from `pip install --user` are part of the program, and no saved game.
      {"PYTHONUSERBASE",
       environment_variable("PYTHONUSERBASE", (environment_variable("HOME") + "/.local").c_str())},
      // AddressSanitizer would refuse to come after us.
      {"ASAN_OPTIONS", "verify_asan_link_order=0:" + environment_variable("ASAN_OPTIONS")}};
}

Environment private_home(const fs::path& home) {
  Environment names{{"HOME", home}};
  for (const auto& [name, below] : {std::pair{"XDG_CONFIG_HOME", ".config"},
                                    {"XDG_DATA_HOME", ".local/share"},
                                    {"XDG_STATE_HOME", ".local/state"},
                                    {"XDG_CACHE_HOME", ".cache"},
                                    {"XDG_RUNTIME_DIR", ".run"},
                                    {"TMPDIR", ".tmp"}}) {
    fs::create_directories(home / below);
    fs::permissions(home / below, fs::perms::owner_all);
    names[name] = home / below;
  }
  return names;
}

/// Rounds share it, or each would compile anew. Builds do not: a driver's keys leave out some of
/// its settings, so one build would run the other's shaders.
Environment shader_cache_of(const Build& build, const fs::path& parent) {
  const std::size_t key = std::hash<std::string>{}(build.directory.string() + build.commit);
  const fs::path folder = parent / fmt::format("shaders-{:016x}", key);
  fs::create_directory(folder);
  return {{"MESA_SHADER_CACHE_DIR", folder}, {"__GL_SHADER_DISK_CACHE_PATH", folder}};
}

fs::path installed_library() {
  const fs::path programs = fs::read_symlink(own_executable).parent_path();
  for (const fs::path& folder : {programs, programs / PERFD_WRAPPER_FROM_PROGRAMS}) {
    if (exists(folder / wrapper_file_name)) return canonical(folder / wrapper_file_name);
  }
  throw Error{"the wrapper, {}, is neither in {} nor in {}; install it along with this program",
              wrapper_file_name, programs.string(),
              (programs / PERFD_WRAPPER_FROM_PROGRAMS).lexically_normal().string()};
}

/// As it lies in memory, which is how the library reads it.
void write_input(const fs::path& file, const std::vector<InputEvent>& events) {
  write_file(file,
             {reinterpret_cast<const char*>(events.data()), events.size() * sizeof events[0]});
}

}  // namespace

Wrapper::Wrapper() : library_{installed_library()} {
  sweep_scratch_folders(folder_.path().parent_path());
  const auto is_splittable = [](const fs::path& path) {
    return path.string().find_first_of(" :") != std::string::npos;
  };
  // LD_PRELOAD has no way to quote.
  if (is_splittable(library_)) {
    fs::create_symlink(library_, folder_.path() / wrapper_file_name);
    library_ = folder_.path() / wrapper_file_name;
  }
  if (is_splittable(library_))
    throw Error{
        "the wrapper cannot be loaded from a path with a space or a colon; move it, or set TMPDIR "
        "to a folder with neither"};
  fs::create_directory(folder_.path() / "marks");
}

Environment Wrapper::display_for(Size window, const std::stop_token& stop) {
  if (!environment_variable("DISPLAY").empty()) {
    // It would otherwise be looked for in the private home.
    const std::string usual = environment_variable("HOME") + "/.Xauthority";
    return {{"XAUTHORITY", environment_variable("XAUTHORITY", usual.c_str())}};
  }
  // Some games refuse a smaller screen, whatever their window.
  const Size screen{std::max(window.width, 1280), std::max(window.height, 1024)};
  const std::scoped_lock lock{mutex_};
  return displays_.try_emplace(screen, screen, folder_.path(), stop).first->second.environment();
}

GameProcess Wrapper::launch(const Build& build, const Settings& settings,
                            const WrappedLaunch& launch, std::stop_token stop) {
  const auto& [scene, size, entities] = launch.subject;
  auto own = std::make_unique<ScratchFolder>(folder_.path());
  if (const std::string& input = build.config.scenes.at(scene).input;
      !input.empty() && !launch.is_played_by_hand) {
    write_input(own->path() / "input", load_input(build.directory / input));
  }

  Environment environment{{"PERFD_SCENE", scene},
                          {"PERFD_WIDTH", std::to_string(size.width)},
                          {"PERFD_HEIGHT", std::to_string(size.height)},
                          {"PERFD_ENTITIES", entities ? std::to_string(*entities) : ""},
                          {"PERFD_SEED", std::to_string(settings.seed)},
                          {"PERFD_WRAP_MARKS", folder_.path() / "marks"},
                          {"PERFD_WRAP_INPUT", own->path() / "input"},
                          {"PERFD_WRAP_BY_HAND", launch.is_played_by_hand ? "1" : "0"},
                          {"LD_PRELOAD", fmt::format("{} {}", library_.string(),
                                                     settings.env.contains("LD_PRELOAD")
                                                         ? settings.env.at("LD_PRELOAD")
                                                         : environment_variable("LD_PRELOAD"))}};
  // Where two have the same name, the earlier stays.
  environment.merge(Environment{settings.env});
  environment.merge(private_home(own->path() / "home"));
  if (!environment.contains("DISPLAY")) environment.merge(display_for(size, stop));
  environment.merge(steady_surroundings());
  environment.merge(shader_cache_of(build, folder_.path()));

  const Command command{.arguments = Command::shell(command_for(build.config, scene)),
                        .directory = build.directory,
                        .environment = std::move(environment),
                        .stop = std::move(stop),
                        .withheld = {"WAYLAND_DISPLAY", "PERFD_BENCH"},
                        .has_fixed_addresses = true,
                        // Distributions make games setgid, to share their high scores.
                        .gains_no_privileges = true,
                        .includes_background = true};
  const auto game =
      std::make_shared<WrappedGame>(command, std::move(own), build.config.frame_timeout);
  const auto tree = std::make_shared<ProcessTree>(game->supervisor());
  return {game, tree, tree};
}

}  // namespace perfd
