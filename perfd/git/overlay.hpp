#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <set>
#include <string>

namespace perfd {

/// Files to lay over a checkout. They are held in memory, so that every commit of a long bisection
/// gets the same ones, whatever is edited meanwhile.
class Overlay {
 public:
  /// Takes a file, a link, or all that a folder holds. Throws if there is none at `path`, which is
  /// a `repository_path` below `root`, or if that is too much.
  void add(const std::filesystem::path& root, const std::string& path);

  std::set<std::string> paths() const;
  /// Changes with any file's name, contents or kind. Empty if there are no files.
  std::string digest() const;

  /// Takes the last overlay off `checkout`, has `renew` put a commit there, and lays this one over
  /// it. A file keeps its date only if it is as the last build saw it.
  void lay_over(const std::filesystem::path& checkout, const std::function<void()>& renew) const;

  bool operator==(const Overlay&) const = default;

 private:
  struct File {
    enum class Kind { plain, executable, link };

    static File read(const std::filesystem::path& path);
    bool is_at(const std::filesystem::path& path) const;
    void write(const std::filesystem::path& path) const;
    bool operator==(const File&) const = default;

    Kind kind = Kind::plain;
    /// Of a link, where it points.
    std::string bytes;
  };

  void add_entry(const std::filesystem::path& root, const std::filesystem::path& path);

  std::map<std::string, File> files_;
  std::size_t size_ = 0;
};

}  // namespace perfd
