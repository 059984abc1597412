#include "perfd/formats/run_file.hpp"

#include <array>
#include <cmath>

#include <nlohmann/json.hpp>

#include "perfd/formats/base64.hpp"
#include "perfd/formats/frames.hpp"
#include "perfd/formats/run_view.hpp"
#include "perfd/formats/schema.hpp"
#include "schemas/schemas.hpp"

namespace perfd {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Import, tool, column, of_frames, caveats)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, number, of, checks)

void to_json(Json& json, const Doubt& doubt) {
  json = {{"kind", doubt.kind}, {"message", doubt.message}};
}

namespace {

constexpr std::array text_keys{std::pair{&Run::project, "project"},
                               std::pair{&Run::suite, "suite"},
                               std::pair{&Run::label, "label"},
                               std::pair{&Run::measured_at, "measured_at"},
                               std::pair{&Run::commit, "commit"},
                               std::pair{&Run::pairing, "pairing"},
                               std::pair{&Run::harness_from, "harness_from"}};

Json write_series(const NamedSeries& all) {
  Json object = Json::object();
  for (const auto& [name, frames] : all) {
    Json& array = object[name] = Json::array();
    for (const double value : frames) {
      // Most values are counts, and `9` is half the bytes of `9.0`.
      array.push_back(value == std::trunc(value) ? Json(std::llround(value)) : Json(value));
    }
  }
  return object;
}

Json write_round(const Round& round) {
  Json json{{"framebuffer", to_string(round.framebuffer)}};
  json["channels"] = write_series(round.channels);
  json["scopes"] = write_series(round.scopes);
  for (const auto& [field, key] : amount_keys) {
    if (round.*field) json[key] = *(round.*field);
  }
  if (round.launched_second) json["launched_second"] = true;
  if (round.crowded) json["crowded"] = true;
  if (!round.state_hash.empty()) json["state_hash"] = round.state_hash;
  return json;
}

Json write_parting(const Parting& parting) {
  Json json{{"frame", parting.frame}, {"measured_from", parting.measured_from}};
  if (!parting.picture.empty()) json["picture"] = to_base64(parting.picture);
  return json;
}

Round read_round(const Json& json, const Case& subject) {
  Round round = read_frames(json, json["channels"]["frame_ms"].size());
  for (const auto& [field, key] : amount_keys) {
    if (json.contains(key)) round.*field = json[key].get<double>();
  }
  round.framebuffer = Size::parse(json.value("framebuffer", to_string(subject.size)));
  round.launched_second = json.value("launched_second", false);
  round.crowded = json.value("crowded", false);
  round.state_hash = json.value("state_hash", "");
  return round;
}

void read_case(const Json& json, Run& run) {
  const Case subject = read_case_fields(json);
  if (run.cases.contains(subject)) throw Error{"it has {} twice", to_string(subject)};
  CaseRecord& record = run.cases[subject];
  try {
    record.picture = from_base64(json.value("picture", ""));
    record.parting = read_parting(json);
    for (const auto& [pace, key] : pace_keys) {
      if (!json.contains(key)) continue;
      for (const Json& round : json[key]) {
        record.at(pace).push_back(read_round(round, subject));
        require_same_channels(record.any_round(), record.at(pace).back());
      }
    }
    if (record.preferring(Pace::alone).empty()) throw Error{"there are no rounds"};
  } catch (const Error& error) {
    throw Error{"in {}, {}", to_string(subject), error.what()};
  }
}

}  // namespace

Run parse_run(std::string_view text, std::string_view origin) {
  const RunView file{text, origin};
  if (file.thinned() != nullptr) {
    throw Error{
        "{} has no frames: retention has thinned it to its summary; name its commit instead",
        origin};
  }
  return file.load();
}

Json parse_run_json(std::string_view text, std::string_view origin) {
  static const Schema schema{schemas::run};
  try {
    Json json = parse_json(text);
    schema.require(json);
    return json;
  } catch (const Error& error) {
    throw invalid_run_file(origin, error.what());
  }
}

Run read_run(const Json& json, std::string_view origin) {
  try {
    Run run = read_run_header(json);
    for (const Json& entry : json["cases"]) read_case(entry, run);
    return run;
  } catch (const Error& error) {
    throw invalid_run_file(origin, error.what());
  }
}

Error invalid_run_file(std::string_view origin, std::string_view why) {
  return Error{"{} is not a valid run file: {}", origin, why};
}

std::string serialize_run(const Run& run) {
  Json json = run_header(run);
  json["format"] = run_file_format;
  for (const auto& [subject, record] : run.cases) {
    Json entry = case_fields(subject);
    for (const auto& [pace, key] : pace_keys) {
      for (const Round& round : record.at(pace)) entry[key].push_back(write_round(round));
    }
    if (!record.picture.empty()) entry["picture"] = to_base64(record.picture);
    if (record.parting) entry["parting"] = write_parting(*record.parting);
    json["cases"].push_back(std::move(entry));
  }
  return to_text(json) + '\n';
}

Json run_header(const Run& run) {
  Json json{{"dirty", run.dirty},
            {"renderer", run.game.renderer},
            {"gpu_sync", run.game.gpu_sync},
            {"debug", run.game.debug},
            {"scenes", Json::array()}};
  for (const auto& [field, key] : text_keys) {
    if (!(run.*field).empty()) json[key] = run.*field;
  }
  json["machine"] = {{"cpu", run.machine.cpu},
                     {"cores", run.machine.cores},
                     {"memory_mb", run.machine.memory_mb},
                     {"os", run.machine.os}};
  if (!run.machine.machine_class.empty()) json["machine"]["class"] = run.machine.machine_class;
  if (run.machine.cpu_quota) json["machine"]["cpu_quota"] = *run.machine.cpu_quota;
  if (run.wrapped) json["wrapped"] = true;
  if (!run.doubts.empty()) json["doubts"] = run.doubts;
  if (run.shard.of > 1) json["shard"] = run.shard;
  json["settings"] = {{"warmup_frames", run.settings.warmup_frames},
                      {"frames", run.settings.frames},
                      {"seed", run.settings.seed},
                      {"params", parse_json(run.settings.params)},
                      {"env", run.settings.env}};
  for (const auto& [name, quantity] : run.channels) {
    json["channels"][name] = {{"unit", quantity.unit},
                              {"better", spelling(quantity.better)},
                              {"measured", spelling(quantity.measured)}};
  }
  if (run.imported) json["imported"] = *run.imported;
  for (const SceneInfo& scene : run.game.scenes) {
    json["scenes"].push_back({{"name", scene.name}, {"ladder", scene.ladder}});
  }
  return json;
}

Run read_run_header(const Json& json) {
  Run run{.dirty = json.value("dirty", false),
          .wrapped = json.value("wrapped", false),
          .game = read_game_info(json)};
  for (const auto& [field, key] : text_keys) run.*field = json.value(key, "");
  if (json.contains("imported")) run.imported = json["imported"].get<Import>();
  const Json machine = json.value("machine", Json::object());
  run.machine = {machine.value("cpu", ""), machine.value("cores", 0), machine.value("memory_mb", 0),
                 machine.value("os", ""), machine.value("class", "")};
  if (machine.contains("cpu_quota")) run.machine.cpu_quota = machine["cpu_quota"].get<double>();
  for (const Json& doubt : json.value("doubts", Json::array()))
    run.doubts.push_back({doubt["kind"], doubt["message"]});
  const Json channels = json.value("channels", Json::object());
  for (const auto& [name, channel] : channels.items())
    run.channels[name] = read_quantity(name, channel);
  run.shard = json.value("shard", Shard{});
  const Json& settings = json["settings"];
  run.settings = {settings["warmup_frames"], settings["frames"], settings["seed"],
                  to_text(settings.value("params", Json::object())),
                  settings.value("env", Json::object())};
  return run;
}

Json case_fields(const Case& subject) {
  Json json{{"scene", subject.scene}, {"size", to_string(subject.size)}};
  if (subject.entities) json["entities"] = *subject.entities;
  return json;
}

Case read_case_fields(const Json& json) {
  Case subject{json["scene"], Size::parse(json["size"].get<std::string>())};
  if (json.contains("entities")) subject.entities = json["entities"].get<int>();
  return subject;
}

std::optional<Parting> read_parting(const Json& of_case) {
  if (!of_case.contains("parting")) return std::nullopt;
  const Json& json = of_case["parting"];
  return Parting{json["frame"], json["measured_from"], from_base64(json.value("picture", ""))};
}

}  // namespace perfd
