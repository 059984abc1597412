#include "perfd/formats/config_file.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/file.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/formats/repository_path.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"
#include "schemas/schemas.hpp"

namespace perfd {
namespace {

using Path = TomlDocument::Path;

/// A setup request must fit a pipe's buffer, so that sending it never blocks.
constexpr std::size_t max_params_bytes = std::size_t{32} << 10U;

/// An amount, or a percentage as a fraction.
double read_limit(const Json& limit) {
  if (!limit.is_string()) return limit;
  const std::string_view text = limit.get_ref<const std::string&>();
  const std::size_t first = text.find_first_not_of("+-");
  return parse_number<double>(text.substr(first, text.find_first_of(" %") - first)).value() / 100;
}

/// Runs `parse`, blaming its error on a key.
auto blaming(const TomlDocument& document, Path path, const char* key, auto parse) {
  try {
    return parse();
  } catch (const Error& error) {
    path.emplace_back(key);
    document.reject(path, error.what());
  }
}

Suite read_suite(const TomlDocument& document, const std::string& name, const Json& json) {
  const Path path{"suites", name};
  Suite suite{.name = name};
  suite.scenes = json.value("scenes", suite.scenes);
  suite.entities = json.value("entities", suite.entities);
  if (json.contains("sizes")) suite.sizes.clear();
  for (const std::string size : json.value("sizes", Json::array())) {
    suite.sizes.push_back(blaming(document, path, "sizes", [&] { return Size::parse(size); }));
  }
  suite.pictures = json.value("pictures", suite.pictures);
  suite.cores = read_spelling(json, "cores", suite.cores);
  suite.reuse_process = json.value("reuse_process", suite.reuse_process);
  Settings& settings = suite.settings;
  settings.warmup_frames = json.value("warmup_frames", settings.warmup_frames);
  settings.frames = json.value("frames", settings.frames);
  settings.seed = json.value("seed", settings.seed);
  settings.env = json.value("env", settings.env);
  settings.params = to_text(json.value("params", Json::object()));
  if (settings.params.size() > max_params_bytes) {
    document.reject({"suites", name, "params"},
                    fmt::format("params is over {} bytes", max_params_bytes));
  }
  return suite;
}

void read_scenes(const TomlDocument& document, const Json& json, Config& config) {
  const Json scenes = json.value("scenes", Json::object());
  if (!config.wrap && !scenes.empty()) {
    document.reject({"scenes", scenes.begin().key()},
                    "[scenes] is for a wrapped game; set wrap = true, or let the game list them");
  }
  for (const auto& [name, scene] : scenes.items()) {
    if (name.empty() || name.size() > max_scene_name_bytes)
      document.reject({"scenes", name}, "a scene's name has 1 to 200 characters");
    config.scenes[name] = {.args = scene.value("args", ""),
                           .ladder = scene.value("ladder", false),
                           .input = scene.value("input", ""),
                           .skip_frames = scene.value("skip_frames", 0)};
  }
  if (config.wrap && scenes.empty()) config.scenes[only_scene] = {};
}

/// One table may set several limits; each becomes a budget.
void read_budget(const TomlDocument& document, const Path& path, const Json& json, Config& config) {
  Budget budget{.ignore_below_ms = json.value("ignore_below_ms", 0.0),
                .origin = document.origin_of(path)};
  budget.metric = blaming(document, path, "metric", [&] {
    return Metric::parse(json["metric"].get<std::string>(), json.value("scope", ""),
                         config.channels);
  });
  budget.tolerance = json.value("tolerance", 0);
  if (json.contains("scene")) budget.scene = json["scene"].get<std::string>();
  if (json.contains("entities")) budget.entities = json["entities"].get<int>();
  if (json.contains("size")) {
    budget.size = blaming(document, path, "size",
                          [&] { return Size::parse(json["size"].get<std::string>()); });
  }

  const auto forbid = [&](bool misplaced, const char* key, std::string_view why) {
    if (misplaced && json.contains(key)) document.reject({path[0], path[1], key}, why);
  };
  const Metric& metric = budget.metric;
  forbid(metric.is_per_ladder(), "entities",
         metric.name() + " describes a whole ladder, so `entities` cannot narrow it");
  for (const char* key : {"max_increase", "max_decrease", "min"})
    forbid(metric.is_sameness(), key, metric.name() + " takes only `max`");
  // The wrong way round, a budget would pass every loss.
  forbid(metric.quantity.better == Better::higher, "max_increase",
         "higher is better for " + metric.name() + "; use `min` or `max_decrease`");
  forbid(
      metric.quantity.better == Better::lower, "max_decrease",
      fmt::format("lower is better for {}; use `max_increase`{}", metric.name(),
                  metric.is_channel() && metric.series != "frame_ms"
                      ? fmt::format(", or set better = \"higher\" in [channels.{}]", metric.series)
                      : ""));
  forbid(
      !metric.is_in_ms() || !(json.contains("max_increase") || json.contains("max_decrease")),
      "ignore_below_ms",
      "`ignore_below_ms` goes with `max_increase` or `max_decrease` on a metric in milliseconds");
  forbid(metric.kind != &kinds::pixels_changed_percent, "tolerance",
         "`tolerance` goes with pixels_changed_percent");
  forbid(!json.contains("max_increase") && !json.contains("max_decrease"), "max_creep",
         "`max_creep` goes with `max_increase` or `max_decrease`");

  if (json.contains("max_creep")) {
    budget.creep_is_fraction = json["max_creep"].is_string();
    budget.max_creep = read_limit(json["max_creep"]);
  }
  for (const char* key : spellings_of(Budget::Kind{})) {
    if (!json.contains(key)) continue;
    budget.kind = *parse_spelling<Budget::Kind>(key);
    budget.is_fraction = json[key].is_string();
    budget.limit = read_limit(json[key]);
    config.budgets.push_back(budget);
  }
}

}  // namespace

Config parse_config(std::string_view text, const std::string& origin) {
  static const Schema schema{schemas::config};
  const TomlDocument document{text, origin, schema};
  const Json& json = document.json();
  Config config{.name = json["name"],
                .build = json.value("build", ""),
                .run = json.value("run", ""),
                .text = std::string{text},
                .origin = origin};
  if (json.value("transport", "") == "tcp") config.transport = TransportKind::tcp;
  config.timeout = Seconds{json.value("timeout_s", config.timeout.count())};
  config.build_timeout = Seconds{json.value("build_timeout_s", config.build_timeout.count())};
  config.suspend = json.value("suspend", config.suspend);
  config.wrap = json.value("wrap", config.wrap);
  config.frame_timeout = Seconds{json.value("frame_timeout_s", config.frame_timeout.count())};
  for (const std::string path : json.value("harness", Json::array()))
    config.harness.push_back(
        blaming(document, {}, "harness", [&] { return repository_path(path); }));
  read_scenes(document, json, config);

  const Json suites = json.value("suites", Json::object());
  for (const auto& [name, suite] : suites.items())
    config.suites[name] = read_suite(document, name, suite);
  if (config.suites.empty()) config.suites["default"] = {};

  const Json channels = json.value("channels", Json::object());
  for (const auto& [name, channel] : channels.items()) {
    config.channels[name] = read_quantity(name, channel);
    if (name == "frame_ms" && config.channels[name] != describe_channel(name))
      document.reject({"channels", name}, "frame_ms is always a time in ms, and lower is better");
  }

  const Json budgets = json.value("budgets", Json::array());
  for (const auto& [index, budget] : budgets.items()) {
    read_budget(document, {"budgets", index}, budget, config);
  }
  return config;
}

Config load_config(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / config_file_name;
  if (!std::filesystem::exists(path)) {
    throw Error{"there is no {} in {}; it says how to build and run the game", config_file_name,
                folder.string()};
  }
  return parse_config(read_file(path, max_config_bytes));
}

}  // namespace perfd
