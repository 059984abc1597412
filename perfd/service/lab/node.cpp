#include "perfd/service/lab/node.hpp"

#include <iostream>
#include <mutex>
#include <thread>

#include <nlohmann/json.hpp>
#include <sys/prctl.h>

#include "perfd/client/transfer.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/service/chore.hpp"
#include "perfd/service/jobs/worker_process.hpp"
#include "perfd/store/job_logs.hpp"
#include "perfd/support/on_exit.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr Seconds report_interval{1};
/// With nothing new to say, a worker still has to learn whether it is wanted.
constexpr Seconds longest_silence{5};
/// A result cost a whole job, and is worth waiting out the server's upgrade for.
constexpr Seconds patience_for_order{60}, patience_with_result{3600};

/// The job has been cancelled, or given to another worker.
struct Dismissed : Error {
  using Error::Error;
};
/// Asking the same again would not help.
struct Declined : Error {
  using Error::Error;
};

/// A worker's line to the server.
class Uplink {
 public:
  Uplink(const NodeSettings& settings, Ticket ticket)
      : settings_{settings}, ticket_{std::move(ticket)} {}

  JobOrder start() {
    return parse_json(insist(patience_for_order, "start", {{"worker", settings_.name}}));
  }

  void append_log(std::string_view bytes) {
    std::cerr << bytes;
    const std::scoped_lock lock{mutex_};
    log_.append(bytes);
    report_due_ = {};
  }

  void report_if_due(const std::stop_token& stop) {
    if (const std::scoped_lock lock{mutex_}; Clock::now() < report_due_) return;
    post("report", to_text(progress()), stop);
  }

  void report_result(const JobResult& result) {
    Json body = progress();
    body["result"] = result;
    insist(patience_with_result, "report", body);
  }

  void report_last_words() { insist(longest_silence, "report", progress()); }

 private:
  /// The whole of the log's end each time, so that a server that has restarted has missed nothing.
  Json progress() {
    const std::scoped_lock lock{mutex_};
    report_due_ = deadline_in(longest_silence);
    return {{"worker", settings_.name}, {"skipped_bytes", log_.skipped_bytes}, {"log", log_.text}};
  }

  std::string insist(Seconds patience, const char* route, const Json& body) const {
    const std::string text = to_text(body);
    for (const Clock::time_point deadline = deadline_in(patience);;
         std::this_thread::sleep_for(report_interval)) {
      try {
        return post(route, text, {});
      } catch (const Dismissed&) {
        throw;
      } catch (const Declined&) {
        throw;
      } catch (const Error&) {
        if (Clock::now() >= deadline) throw;
      }
    }
  }

  std::string post(const char* route, const std::string& body, const std::stop_token& stop) const {
    const std::string server =
        settings_.server.substr(0, settings_.server.find_last_not_of('/') + 1);
    Reply reply = perform({.url = fmt::format("{}/api/v1/jobs/{}/{}", server, ticket_.job, route),
                           .token = ticket_.token,
                           .body = body,
                           .stop = stop});
    if (reply.status / 100 == 2) return std::move(reply.body);
    const std::string why =
        fmt::format("{} answered {}: {}", server, reply.status, abridged(reply.body, 500));
    if (reply.status == 401 || reply.status == 409) throw Dismissed{"{}", why};
    if (reply.status / 100 == 4) throw Declined{"{}", why};
    throw Error{"{}", why};
  }

  const NodeSettings& settings_;
  Ticket ticket_;
  std::mutex mutex_;
  JobLog log_;
  Clock::time_point report_due_;
};

/// The job goes on while the server is away. Throws Cancelled once the server dismisses us.
JobResult work_and_report(const JobOrder& order, Uplink& uplink) {
  std::stop_source over;
  Chore reporting{"reports", report_interval, [&] {
                    try {
                      uplink.report_if_due(over.get_token());
                    } catch (const Dismissed&) {
                      over.request_stop();
                    }
                    return false;
                  }};
  const OnExit either_way{[&] { over.request_stop(); }};
  reporting.start(over.get_token());
  return run_worker(order, std::bind_front(&Uplink::append_log, &uplink), over.get_token());
}

void see_through(const NodeSettings& settings, Uplink& uplink) {
  JobOrder order = uplink.start();
  order.folder = settings.data / order.folder;
  uplink.append_log(fmt::format("{}on {}\n", stage_marker, settings.name));
  try {
    uplink.report_result(work_and_report(order, uplink));
  } catch (const Declined& refusal) {
    uplink.report_result({fmt::format("the result was refused: {}", refusal.what())});
  } catch (const WorkerLost& loss) {
    // Nomad will know only our exit code. The lines after the first are from the log already.
    uplink.append_log(split_records(loss.what(), '\n').front() + '\n');
    uplink.report_last_words();
    throw;
  }
}

}  // namespace

void work_for_server(const NodeSettings& settings) {
  // Or /proc would show our memory to a game of the same user.
  prctl(PR_SET_DUMPABLE, 0);
  constexpr std::size_t max_ticket_bytes = std::size_t{16} << 10U;
  Uplink uplink{settings, parse_json(read_file(settings.ticket, max_ticket_bytes))};
  std::filesystem::remove(settings.ticket);
  try {
    see_through(settings, uplink);
  } catch (const Dismissed& dismissal) {
    std::cerr << "The job is no longer ours: " << dismissal.what() << '\n';
  } catch (const Cancelled&) {
    std::cerr << "The job is no longer ours.\n";
  }
}

}  // namespace perfd
