#include "perfd/client/nomad.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "perfd/client/transfer.hpp"
#include "perfd/formats/base64.hpp"
#include "perfd/support/error.hpp"
#include "perfd/support/text.hpp"

namespace perfd {

Nomad::Nomad(std::string address, std::string name_space, std::string token, std::stop_token stop)
    : address_{std::move(address)},
      name_space_{std::move(name_space)},
      token_{std::move(token)},
      stop_{std::move(stop)} {
  address_.erase(address_.find_last_not_of('/') + 1);
}

std::string Nomad::dispatch(const std::string& parent, const std::string& label,
                            std::string_view payload, int priority) const {
  const Json reply =
      ask("POST", parent, "/dispatch",
          {{"Payload", to_base64(payload)}, {"IdPrefixTemplate", label}, {"Priority", priority}});
  if (reply.is_null()) throw Error{"{} answered 404; is it Nomad?", address_};
  return reply.at("DispatchedJobID");
}

Nomad::Progress Nomad::progress_of(const std::string& job) const {
  const Json reply = ask("GET", job, "", nullptr);
  if (reply.is_null() || reply.at("Status") == "dead") return Progress::over;
  return reply.at("Status") == "running" ? Progress::running : Progress::waiting;
}

std::string Nomad::failure_reason(const std::string& job) const {
  const Json allocations = ask("GET", job, "/allocations", nullptr);
  if (allocations.empty()) return "it was stopped or purged there";
  const Json& last = *std::max_element(
      allocations.begin(), allocations.end(),
      [](auto& one, auto& other) { return one.at("CreateIndex") < other.at("CreateIndex"); });
  std::vector<std::string> events;
  for (const Json& task : last.at("TaskStates")) {
    for (const Json& event : task.at("Events"))
      events.push_back(abridged(event.value("DisplayMessage", ""), 2000));
  }
  return fmt::format("{} on {}: {}", last.value("ClientStatus", ""), last.value("NodeName", ""),
                     fmt::join(events, "; "));
}

void Nomad::stop(const std::string& job) const {
  ask("DELETE", job, "", nullptr);
}

Json Nomad::ask(const char* method, const std::string& job, std::string_view rest,
                const Json& body) const {
  const std::string text = to_text(body);
  const Reply reply =
      perform({.url = fmt::format("{}/v1/job/{}{}?namespace={}", address_, percent_encode(job),
                                  rest, percent_encode(name_space_)),
               .token = token_,
               .body = body.is_null() ? std::nullopt : std::optional<std::string_view>{text},
               .stop = stop_,
               .method = method});
  if (reply.status == 404) return nullptr;
  if (reply.status / 100 != 2)
    throw Error{"Nomad answered {}: {}", reply.status, abridged(reply.body, 500)};
  try {
    return parse_json(reply.body);
  } catch (const Error&) {
    throw Error{"{} did not answer in JSON; is it Nomad?", address_};
  }
}

}  // namespace perfd
