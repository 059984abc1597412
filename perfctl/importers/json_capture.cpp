#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <boost/algorithm/string/join.hpp>
#include <nlohmann/json.hpp>

#include "perfctl/importers/capture.hpp"
#include "perfctl/importers/json_stream.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd::importers {
namespace {

constexpr std::size_t max_benchmarks = 10'000;
constexpr std::size_t most_rounds_from_a_file = 50;
constexpr std::size_t most_fields = 1000;

/// Each tool has paths of its own, so one pass can listen for all three.
class JsonCapture final : public JsonVisitor {
 public:
  void on_value(const std::string& path, const Json& scalar) override {
    if (path == "/Runs/CaptureData/MsBetweenPresents") return add_time(scalar, 1);
    if (path == "/results/times") return add_time(scalar, 1000);
    if (path == "/results/exit_codes") return failed_runs_.push_back(scalar != 0);
    if (path == "/context/library_build_type" && scalar == "debug")
      caveat("the benchmark library is an unoptimised build");
    if (path.starts_with("/Info/") && scalar.is_string()) read_info(path, scalar);
    const bool is_of_entry = path.starts_with("/benchmarks/") || path.starts_with("/results/");
    if (is_of_entry && entry_.size() < most_fields)
      entry_[path.substr(path.find('/', 1) + 1)] = scalar;
  }

  void on_object_end(const std::string& path) override {
    if (path == "/Runs") {
      end_capframex_run();
    } else if (path == "/benchmarks") {
      end_google_benchmark();
    } else if (path == "/results") {
      end_hyperfine_command();
    } else {
      return;
    }
    entry_.clear();
    times_ms_.clear();
    failed_runs_.clear();
    if (samples_.size() + capture_.takes.size() > max_benchmarks)
      throw Error{"it has over {} benchmarks or runs", max_benchmarks};
  }

  Capture finish() {
    if (capture_.origin.tool.empty())
      throw Error{
          "it is JSON, but has no `Runs` of CapFrameX, `benchmarks` of Google Benchmark or "
          "`results` of hyperfine"};
    for (Capture::Take& take : capture_.takes) take.scene = application_;
    if (without_time_ > 0)
      caveat(fmt::format("left out {} with no time", counted(without_time_, "sample")));
    for (const std::string& name : aggregated_) {
      if (!samples_.contains(name))
        caveat(
            fmt::format("{0} has only aggregates, such as {0}_mean, and was left out; drop "
                        "--benchmark_report_aggregates_only",
                        name));
    }
    for (const auto& [name, samples] : samples_) split_into_rounds(name, samples);
    return std::move(capture_);
  }

 private:
  void add_time(const Json& scalar, double ms_each) {
    // CapFrameX writes the string "NaN". A hole keeps hyperfine's exit codes in step.
    times_ms_.push_back(scalar.is_number() ? tally_.admit(scalar.get<double>() * ms_each) : NAN);
  }

  Series take_times() {
    without_time_ += std::erase_if(times_ms_, [](double ms) { return std::isnan(ms); });
    return std::move(times_ms_);
  }

  void read_info(const std::string& path, const std::string& text) {
    if (path == "/Info/ProcessName") application_ = text;
    if (path == "/Info/Processor") capture_.machine.cpu = text;
    if (path == "/Info/OS") capture_.machine.os = text;
    if (path == "/Info/GPU") capture_.renderer = text;
  }

  void end_capframex_run() {
    written_by("CapFrameX", "MsBetweenPresents", true);
    if (Series frames = take_times(); !frames.empty())
      capture_.takes.push_back({"", std::move(frames)});
  }

  void end_google_benchmark() {
    written_by("Google Benchmark", "real_time", false);
    const std::string name = required_text("name");
    if (is_aggregate(name)) {
      if (text("aggregate_name") == "mean") aggregated_.insert(text("run_name"));
      if (!entry_["run_type"].is_string() && name.ends_with("_mean"))
        aggregated_.insert(name.substr(0, name.rfind('_')));
      return;
    }
    // These still have a time, often 0, which would pass for a great gain.
    if (entry_["error_occurred"] == true)
      return caveat(fmt::format("{} failed, and was left out: {}", name, text("error_message")));
    if (entry_["skipped"] == true) return caveat(name + " was skipped");
    if (!entry_["real_time"].is_number()) return void(++without_time_);

    static const std::map<std::string, double> ms_in{
        {"ns", 1e-6}, {"us", 1e-3}, {"ms", 1}, {"s", 1e3}};
    const std::string unit = required_text("time_unit");
    if (!ms_in.contains(unit)) throw Error{"{} has an unknown time_unit, \"{}\"", name, unit};
    // Repetitions share these indexes and count up from 0; benchmarks that only share a name do
    // not.
    const std::string identity =
        to_text({name, entry_["family_index"], entry_["per_family_instance_index"]});
    const bool starts_over = entry_["repetition_index"] == 0;
    if (starts_over || !names_.contains(identity)) names_[identity] = unused_name(name);
    samples_[names_[identity]].push_back(
        tally_.admit(entry_["real_time"].get<double>() * ms_in.at(unit)));
  }

  /// Before 2019, only the name said so.
  bool is_aggregate(const std::string& name) {
    if (entry_["run_type"].is_string()) return entry_["run_type"] != "iteration";
    constexpr std::array suffixes{"_mean", "_median", "_stddev", "_BigO", "_RMS"};
    return std::ranges::any_of(suffixes, [&](const char* end) { return name.ends_with(end); });
  }

  void end_hyperfine_command() {
    written_by("hyperfine", "times", false);
    std::string name = required_text("command");
    std::vector<std::string> hidden;
    for (const auto& [key, value] : entry_) {
      const std::string shown = unquoted(value);
      if (key.starts_with("parameter") && name.find(shown) == std::string::npos)
        hidden.push_back(key.substr(key.find('/') + 1) + '=' + shown);
    }
    // A scan over a parameter that the command does not show gives the same command many times.
    if (!hidden.empty()) name += " (" + boost::join(hidden, ", ") + ')';

    Series succeeded;
    failed_runs_.resize(times_ms_.size());
    for (std::size_t run = 0; run < times_ms_.size(); ++run) {
      if (!failed_runs_[run]) succeeded.push_back(times_ms_[run]);
    }
    if (const std::size_t failed = times_ms_.size() - succeeded.size())
      caveat(fmt::format("left out {} of {} that failed", counted(failed, "run"), name));
    times_ms_ = std::move(succeeded);
    if (Series times = take_times(); !times.empty()) samples_[unused_name(name)] = std::move(times);
  }

  std::string unused_name(const std::string& name) {
    std::string unused = name;
    while (samples_.contains(unused)) unused = fmt::format("{} #{}", name, ++repeats_[name] + 1);
    if (unused != name) caveat(fmt::format("two are named {}; the later is {}", name, unused));
    return unused;
  }

  /// Each sample is a round. Where there are very many, neighbours share one.
  void split_into_rounds(const std::string& name, const Series& samples) {
    const std::size_t rounds = std::min(samples.size(), most_rounds_from_a_file);
    const auto start = [&](std::size_t round) {
      return samples.begin() + static_cast<std::ptrdiff_t>(round * samples.size() / rounds);
    };
    for (std::size_t round = 0; round < rounds; ++round)
      capture_.takes.push_back({name, {start(round), start(round + 1)}});
  }

  void written_by(const char* tool, const char* column, bool of_frames) {
    capture_.origin = {tool, column, of_frames, std::move(capture_.origin.caveats)};
  }

  void caveat(std::string words) {
    if (capture_.origin.caveats.size() < max_benchmarks)
      capture_.origin.caveats.push_back(std::move(words));
  }

  std::string text(const std::string& key) {
    return entry_[key].is_string() ? entry_[key].get<std::string>() : "";
  }

  std::string required_text(const std::string& key) {
    if (text(key).empty()) throw Error{"an entry of {}'s has no {}", capture_.origin.tool, key};
    return text(key);
  }

  Capture capture_;
  FrameTally tally_;
  std::string application_;
  std::size_t without_time_ = 0;
  std::map<std::string, Series> samples_;
  std::map<std::string, std::string> names_;
  std::map<std::string, int> repeats_;
  std::set<std::string> aggregated_;

  // Of the run, benchmark or command that is being read.
  std::map<std::string, Json> entry_;
  Series times_ms_;
  std::vector<bool> failed_runs_;
};

}  // namespace

Capture read_json_capture(std::string_view head, std::istream& rest) {
  JsonCapture capture;
  walk_json(head, rest, capture);
  return capture.finish();
}

}  // namespace perfd::importers
