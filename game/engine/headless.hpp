#pragma once

#include <memory>

namespace engine {

/// An OpenGL 3.3 core context that needs no display: on a GPU if there is one, else in software.
/// It has no back buffer; draw into a RenderTarget.
class HeadlessContext {
 public:
  HeadlessContext();

 private:
  struct Terminate {
    void operator()(void* display) const;
  };
  std::unique_ptr<void, Terminate> display_;
};

}  // namespace engine
