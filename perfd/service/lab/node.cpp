#include "perfd/service/lab/node.hpp"

#include <iostream>
#include <mutex>

#include "perfd/client/transfer.hpp"
#include "perfd/formats/file.hpp"
#include "perfd/process/self.hpp"
#include "perfd/service/jobs/worker_process.hpp"
#include "perfd/service/periodic_task.hpp"
#include "perfd/support/log_tail.hpp"
#include "perfd/support/on_exit.hpp"
#include "perfd/support/retry.hpp"
#include "perfd/support/text.hpp"

namespace perfd {
namespace {

constexpr Seconds report_interval{1};
/// With nothing new to say, a worker still has to learn whether it is wanted.
constexpr Seconds longest_silence{5};
/// A result cost a whole job, and is worth waiting out the server's upgrade for.
constexpr Seconds start_timeout{60}, result_timeout{3600};

/// The job has been cancelled, or given to another worker.
struct JobRevoked : Rejected {
  using Rejected::Rejected;
};

/// A worker's line to the server.
class ServerConnection {
 public:
  ServerConnection(const NodeSettings& settings, Ticket ticket)
      : settings_{settings}, ticket_{std::move(ticket)} {}

  JobSpec start() {
    return parse_json(post_with_retries(start_timeout, "start", {{"worker", settings_.name}}));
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
    post_with_retries(result_timeout, "report", body);
  }

  void flush_log() { post_with_retries(longest_silence, "report", progress()); }

 private:
  /// The whole of the log's end each time, so that a server that has restarted has missed nothing.
  Json progress() {
    const std::scoped_lock lock{mutex_};
    report_due_ = deadline_in(longest_silence);
    return {{"worker", settings_.name}, {"skipped_bytes", log_.skipped_bytes}, {"log", log_.text}};
  }

  std::string post_with_retries(Seconds timeout, const char* route, const Json& body) const {
    const std::string text = to_text(body);
    return retry_for(timeout, report_interval, [&] { return post(route, text, {}); });
  }

  std::string post(const char* route, const std::string& body, const std::stop_token& stop) const {
    const std::string url = settings_.server.substr(0, settings_.server.find_last_not_of('/') + 1);
    Reply reply = perform({.url = fmt::format("{}/api/v1/jobs/{}/{}", url, ticket_.job, route),
                           .token = ticket_.token,
                           .body = body,
                           .stop = stop});
    if (reply.status / 100 == 2) return std::move(reply.body);
    const std::string why =
        fmt::format("{} answered {}: {}", url, reply.status, abridged(reply.body, 500));
    if (reply.status == 401 || reply.status == 409) throw JobRevoked{"{}", why};
    if (reply.status / 100 == 4) throw Rejected{"{}", why};
    throw Error{"{}", why};
  }

  const NodeSettings& settings_;
  Ticket ticket_;
  std::mutex mutex_;
  LogTail log_;
  Clock::time_point report_due_;
};

/// The job goes on while the server is away. Throws Cancelled once the server dismisses us.
JobResult work_and_report(const JobSpec& spec, ServerConnection& server) {
  std::stop_source over;
  PeriodicTask reporting{"reports", report_interval, [&] {
                           try {
                             server.report_if_due(over.get_token());
                           } catch (const JobRevoked&) {
                             over.request_stop();
                           }
                           return false;
                         }};
  const OnExit either_way{[&] { over.request_stop(); }};
  reporting.start(over.get_token());
  return run_worker(spec, std::bind_front(&ServerConnection::append_log, &server),
                    over.get_token());
}

void run_job(const NodeSettings& settings, ServerConnection& server) {
  JobSpec spec = server.start();
  spec.folder = settings.data / spec.folder;
  server.append_log(fmt::format("{}on {}\n", stage_marker, settings.name));
  try {
    server.report_result(work_and_report(spec, server));
  } catch (const JobRevoked&) {
    throw;
  } catch (const Rejected& refusal) {
    server.report_result(
        JobResult::failed(fmt::format("the result was refused: {}", refusal.what())));
  } catch (const WorkerLost& loss) {
    // Nomad will know only our exit code. The lines after the first are from the log already.
    server.append_log(split_records(loss.what(), '\n').front() + '\n');
    server.flush_log();
    throw;
  }
}

}  // namespace

void work_for_server(const NodeSettings& settings) {
  hide_own_memory();
  constexpr std::size_t max_ticket_bytes = std::size_t{16} << 10U;
  ServerConnection server{settings, parse_json(read_file(settings.ticket, max_ticket_bytes))};
  std::filesystem::remove(settings.ticket);
  try {
    run_job(settings, server);
  } catch (const JobRevoked& revoked) {
    std::cerr << "The job is no longer ours: " << revoked.what() << '\n';
  } catch (const Cancelled&) {
    std::cerr << "The job is no longer ours.\n";
  }
}

}  // namespace perfd
