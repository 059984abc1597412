#include "perfctl/shard_file.hpp"

#include <nlohmann/json.hpp>

#include "perfd/formats/file.hpp"
#include "perfd/formats/json.hpp"
#include "perfd/model/shards.hpp"
#include "perfd/support/collect.hpp"
#include "perfd/support/error.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Selection, suite, scenes, entities, sizes)

namespace cli {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GateTerms::Side, commit, dirty, scenes)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(GateTerms, base, head, config, config_origin, selection,
                                   whole_rounds, shards)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ShardFile, terms, number, has_base, has_head, sides, warnings)

GateTerms::Side GateTerms::Side::of(const Run& run) {
  return {run.commit, run.dirty, collect(run.game.scenes, &SceneInfo::name)};
}

void write_shard_file(const std::filesystem::path& folder, const ShardFile& shard) {
  write_file(folder / shard_file_name, to_page(shard));
}

ShardFile read_shard_file(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / shard_file_name;
  if (!exists(file)) {
    throw Error{
        "there is no {}; expected a folder that `perfctl gate --shard N/M --save` has finished",
        file.string()};
  }
  constexpr std::size_t max_bytes = std::size_t{4} << 20U;
  const std::string text = read_file(file, max_bytes);
  try {
    ShardFile shard = parse_json(text);
    parse_shard(fmt::format("{}/{}", shard.number, shard.terms.shards));
    return shard;
  } catch (const std::exception& error) {
    throw Error{"{} is damaged: {}", file.string(), error.what()};
  }
}

std::string difference_between(const GateTerms& one, const GateTerms& other) {
  const Json patch = Json::diff(one, other);
  return patch.empty() ? "" : patch[0]["path"].get<std::string>().substr(1);
}

}  // namespace cli
}  // namespace perfd
