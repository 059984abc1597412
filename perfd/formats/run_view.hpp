// A run file that has been checked, and whose cases are read from its text when they are wanted.
// A tree of the whole file would take seven times its size, and most of the time.
//
//   const RunView file{text, "today.run.json"};
//   if (!file.thinned()) summary = summarize(file);
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "perfd/formats/case_view.hpp"

namespace perfd {

class RunView final : public CaseSource {
 public:
  /// Throws unless `text` is a run file. It must outlast this. `origin` names it in the error.
  RunView(std::string_view text, std::string_view origin);
  RunView(const RunView&) = delete;
  RunView& operator=(const RunView&) = delete;

  /// The whole file if it has been thinned, and then nothing else here may be used. Otherwise null.
  const Json* thinned() const { return thinned_.get(); }

  const Run& header() const override { return header_; }
  void for_each_case(const Visitor& visit) const override;
  /// With every frame.
  Run load() const;

  /// What the views point into: the text that was given, or one that means the same.
  std::string_view text() const { return text_; }
  void for_each_case_in_file_order(const std::function<void(const CaseView&)>& visit) const;

 private:
  void scan(std::string_view text);

  std::string_view text_;
  std::string rewritten_;
  std::shared_ptr<const Json> thinned_;
  Run header_;
  /// The text from where each begins.
  std::map<Case, std::string_view> cases_;
};

}  // namespace perfd
