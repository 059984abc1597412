#pragma once

#include <stop_token>
#include <string>
#include <string_view>

#include "perfd/formats/json.hpp"

namespace perfd {

/// The little of Nomad's API that running batch jobs takes. Each call throws an Error with
/// Nomad's own complaint.
class Nomad {
 public:
  Nomad(std::string address, std::string name_space, std::string token, std::stop_token stop);

  /// Makes a child of a parameterized job, and returns its id. `priority` is from 1 to 100.
  std::string dispatch(const std::string& parent, const std::string& label,
                       std::string_view payload, int priority) const;

  /// A job is `over` once Nomad will not run it again, or has forgotten it.
  enum class Progress { waiting, running, over };
  Progress progress_of(const std::string& job) const;
  /// What became of its last allocation.
  std::string failure_reason(const std::string& job) const;
  /// It is no error if there is no such job.
  void stop(const std::string& job) const;

 private:
  /// Null for a 404.
  Json ask(const char* method, const std::string& job, std::string_view rest,
           const Json& body) const;

  std::string address_, name_space_, token_;
  std::stop_token stop_;
};

}  // namespace perfd
