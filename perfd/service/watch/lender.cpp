#include "perfd/service/watch/lender.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/json.hpp"
#include "perfd/git/harness.hpp"
#include "perfd/service/log.hpp"
#include "perfd/store/blob.hpp"
#include "perfd/support/collect.hpp"

namespace perfd {
namespace {

/// It is stored, so another release must give the same, or every old commit is measured again.
std::string harness_digest(const Config& config, const Suite& suite,
                           std::span<const Repository::Entry> files) {
  const Settings& settings = suite.settings;
  const auto sizes = collect(suite.sizes, [](Size size) { return to_string(size); });
  std::string text = to_text(Json::array({config.build, config.run, suite.scenes, suite.entities,
                                          sizes, settings.warmup_frames, settings.frames,
                                          settings.seed, settings.params, settings.env}));
  for (const auto& [name, scene] : config.scenes)
    text += to_text(Json::array({name, scene.args, scene.ladder, scene.input, scene.skip_frames}));
  for (const auto& [mode, id, path] : files) text += fmt::format("{} {} {}\n", mode, id, path);
  return sha256_hex(text);
}

}  // namespace

Lender choose_lender(const Repository& clone, std::span<const std::string> candidates,
                     const std::string& suite) {
  for (const std::string& commit : candidates) {
    Lender lender{commit};
    try {
      std::optional<Config> config = config_at(clone, commit);
      if (!config) continue;
      lender.config = std::make_shared<const Config>(std::move(*config));
      lender.digest = harness_digest(*lender.config, lender.config->suite(suite),
                                     clone.entries_of(commit, harness_paths(*lender.config)));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      log_event(Severity::error, "harness.invalid", {{"why", error.what()}});
    }
    return lender;
  }
  return {};
}

}  // namespace perfd
