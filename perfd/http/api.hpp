#pragma once

#include "perfd/http/message.hpp"
#include "perfd/service/watcher.hpp"
#include "perfd/store/store.hpp"

namespace perfd::http {

/// The handlers under /api/v1, as schemas/openapi.json describes them.
class Api {
 public:
  Api(Store& store, const Watcher& watcher) : store_{store}, watcher_{watcher} {}

  Response health(const Request& request) const;
  Response status(const Request& request) const;
  Response list_runs(const Request& request) const;
  Response upload_run(const Request& request) const;
  Response download_run(const Request& request) const;
  Response summarize_run(const Request& request) const;
  Response history(const Request& request) const;

 private:
  Store& store_;
  const Watcher& watcher_;
};

}  // namespace perfd::http
