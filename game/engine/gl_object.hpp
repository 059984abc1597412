#pragma once

#include <utility>

namespace engine {

/// Owns the name of an OpenGL object, without bringing OpenGL's header along.
class GlObject {
 public:
  using Deleter = void (*)(unsigned name);

  GlObject(unsigned name, Deleter deleter) : name_{name}, deleter_{deleter} {}
  GlObject(GlObject&& other) noexcept
      : name_{std::exchange(other.name_, 0)}, deleter_{other.deleter_} {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(deleter_, other.deleter_);
    return *this;
  }
  ~GlObject() {
    if (name_ != 0) deleter_(name_);
  }

  /// For the objects that OpenGL makes with a `glGen...(count, names)` call.
  static GlObject generate(void (*generate_names)(int, unsigned*), Deleter deleter) {
    unsigned name = 0;
    generate_names(1, &name);
    return {name, deleter};
  }

  unsigned name() const { return name_; }

 private:
  unsigned name_;
  Deleter deleter_;
};

}  // namespace engine
