// Adds up the memory of OpenGL's textures, from the sizes and formats that the game asks for.
#include <map>
#include <span>
#include <utility>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/graphics/gl.hpp"
#include "game/bench/wrap/meter.hpp"

namespace perfd::wrap {
namespace {

// clang-format off
int bits_per_texel(GLenum format) {
  switch (format) {
    case GL_COMPRESSED_RGB_S3TC_DXT1_EXT: case GL_COMPRESSED_RGBA_S3TC_DXT1_EXT:
    case GL_COMPRESSED_SRGB_S3TC_DXT1_EXT: case GL_COMPRESSED_RED_RGTC1:
    case GL_COMPRESSED_RGB8_ETC2:
      return 4;
    case 1: case GL_ALPHA: case GL_ALPHA8: case GL_LUMINANCE: case GL_LUMINANCE8: case GL_RED:
    case GL_INTENSITY: case GL_R8: case GL_R8UI: case GL_COMPRESSED_RGBA_S3TC_DXT3_EXT:
    case GL_COMPRESSED_RGBA_S3TC_DXT5_EXT: case GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT:
    case GL_COMPRESSED_RG_RGTC2: case GL_COMPRESSED_RGBA_BPTC_UNORM:
    case GL_COMPRESSED_SRGB_ALPHA_BPTC_UNORM: case GL_COMPRESSED_RGBA8_ETC2_EAC:
      return 8;
    case 2: case GL_LUMINANCE_ALPHA: case GL_LUMINANCE8_ALPHA8: case GL_RG: case GL_RG8: case GL_R16:
    case GL_R16F: case GL_R16UI: case GL_RGB565: case GL_RGB5: case GL_RGB5_A1: case GL_RGBA4:
    case GL_DEPTH_COMPONENT16:
      return 16;
    case GL_RGB16F: case GL_RGBA16: case GL_RGBA16F: case GL_RGBA16UI: case GL_RG32F:
    case GL_DEPTH32F_STENCIL8:
      return 64;
    case GL_RGB32F: case GL_RGBA32F: case GL_RGBA32UI:
      return 128;
    default:
      // Drivers pad three bytes to four.
      return 32;
  }
}
// clang-format on

/// 0 for a proxy, which holds nothing.
GLuint bound_to(GLenum target) {
  const bool is_face =
      GL_TEXTURE_CUBE_MAP_POSITIVE_X <= target && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
  if (is_face || target == GL_TEXTURE_CUBE_MAP) return gl_integer(GL_TEXTURE_BINDING_CUBE_MAP);
  if (target == GL_TEXTURE_2D) return gl_integer(GL_TEXTURE_BINDING_2D);
  if (target == GL_TEXTURE_3D) return gl_integer(GL_TEXTURE_BINDING_3D);
  if (target == GL_TEXTURE_2D_ARRAY) return gl_integer(GL_TEXTURE_BINDING_2D_ARRAY);
  return target == GL_TEXTURE_RECTANGLE ? gl_integer(GL_TEXTURE_BINDING_RECTANGLE) : 0;
}

struct Texture {
  /// The context in which it was last given an image.
  void* owner = nullptr;
  /// The bytes of each image, by face and level.
  std::map<std::pair<GLenum, int>, std::int64_t> images;

  void uncount() const {
    for (const auto& [image, bytes] : images) texture_bytes -= bytes;
  }
};

struct Textures {
  std::mutex mutex;
  std::map<GLuint, Texture> by_name;
};

Textures& textures() {
  static auto& known = *new Textures;
  return known;
}

void* current_context() {
  using Getter = void* (*)();
  static const std::array getters{reinterpret_cast<Getter>(find_real("glXGetCurrentContext")),
                                  reinterpret_cast<Getter>(find_real("eglGetCurrentContext"))};
  for (const Getter get : getters) {
    if (void* const context = get != nullptr ? get() : nullptr) return context;
  }
  return nullptr;
}

void forget_textures_of(void* context) {
  const std::scoped_lock lock{textures().mutex};
  std::erase_if(textures().by_name, [&](const auto& named) {
    if (named.second.owner != context) return false;
    named.second.uncount();
    return true;
  });
}

void set_image(GLuint texture, GLenum face, int level, std::int64_t bytes) {
  if (texture == 0 || !is_wrapped()) return;
  const std::scoped_lock lock{textures().mutex};
  auto& [owner, images] = textures().by_name[texture];
  owner = current_context();
  texture_bytes += bytes - std::exchange(images[{face, level}], bytes);
}

std::int64_t bytes_of(GLenum format, std::int64_t width, int height, int depth) {
  return width * height * depth * bits_per_texel(format) / 8;
}

void set_storage(GLuint texture, GLenum target, int levels, GLenum format, int width, int height,
                 int depth) {
  for (int level = 0; level < levels; ++level) {
    const auto shrunk = [&](int side) { return std::max(side >> level, 1); };
    const int layers = target == GL_TEXTURE_3D ? shrunk(depth) : depth;
    set_image(texture, target, level,
              bytes_of(format, shrunk(width), shrunk(height),
                       target == GL_TEXTURE_CUBE_MAP ? 6 : layers));
  }
}

}  // namespace

HOOK(void, glTexImage2D, GLenum target, int level, GLenum format, int width, int height, int border,
     GLenum layout, GLenum type, const void* texels) {
  real(target, level, format, width, height, border, layout, type, texels);
  set_image(bound_to(target), target, level, bytes_of(format, width, height, 1));
}

HOOK(void, glTexImage3D, GLenum target, int level, GLenum format, int width, int height, int depth,
     int border, GLenum layout, GLenum type, const void* texels) {
  real(target, level, format, width, height, depth, border, layout, type, texels);
  set_image(bound_to(target), target, level, bytes_of(format, width, height, depth));
}

HOOK(void, glCompressedTexImage2D, GLenum target, int level, GLenum format, int width, int height,
     int border, int bytes, const void* texels) {
  real(target, level, format, width, height, border, bytes, texels);
  set_image(bound_to(target), target, level, bytes);
}

HOOK(void, glTexStorage2D, GLenum target, int levels, GLenum format, int width, int height) {
  real(target, levels, format, width, height);
  set_storage(bound_to(target), target, levels, format, width, height, 1);
}

HOOK(void, glTexStorage3D, GLenum target, int levels, GLenum format, int width, int height,
     int depth) {
  real(target, levels, format, width, height, depth);
  set_storage(bound_to(target), target, levels, format, width, height, depth);
}

HOOK(void, glTextureStorage2D, GLuint texture, int levels, GLenum format, int width, int height) {
  real(texture, levels, format, width, height);
  set_storage(texture, GL_TEXTURE_2D, levels, format, width, height, 1);
}

HOOK(void, glTextureStorage3D, GLuint texture, int levels, GLenum format, int width, int height,
     int depth) {
  real(texture, levels, format, width, height, depth);
  set_storage(texture, GL_TEXTURE_2D_ARRAY, levels, format, width, height, depth);
}

HOOK(void, glGenerateMipmap, GLenum target) {
  real(target);
  const GLuint texture = bound_to(target);
  const std::scoped_lock lock{textures().mutex};
  const auto known = textures().by_name.find(texture);
  if (known == textures().by_name.end()) return;
  // All the smaller levels of a face come to a third of it, unless they are there already.
  for (auto& faces = known->second.images; const auto& [image, bytes] : faces) {
    if (image.second == 0 && faces.try_emplace({image.first, 1}, bytes / 3).second)
      texture_bytes += bytes / 3;
  }
}

HOOK(void, glDeleteTextures, int count, const GLuint* names) {
  real(count, names);
  const std::scoped_lock lock{textures().mutex};
  for (const GLuint name : std::span{names, static_cast<std::size_t>(std::max(count, 0))}) {
    if (const auto gone = textures().by_name.extract(name)) gone.mapped().uncount();
  }
}

HOOK(void, glXDestroyContext, void* display, void* context) {
  forget_textures_of(context);
  real(display, context);
}

HOOK(unsigned, eglDestroyContext, void* display, void* context) {
  forget_textures_of(context);
  return real(display, context);
}

}  // namespace perfd::wrap
