// Counts Vulkan's draws and textures. A draw counts each time that its command buffer is submitted.
#include <map>
#include <span>

#include <vulkan/vulkan_core.h>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/hook.hpp"
#include "game/bench/wrap/meter.hpp"

namespace perfd::wrap {
namespace {

struct VulkanObjects {
  std::mutex mutex;
  /// Never erased, so that a thread may keep a count's address. Drivers reuse their handles.
  std::map<VkCommandBuffer, std::uint64_t> draws;
  std::map<VkImage, std::int64_t> image_bytes;
};

VulkanObjects& vulkan_objects() {
  static auto& known = *new VulkanObjects;
  return known;
}

std::uint64_t& draws_in(VkCommandBuffer buffer) {
  static constinit thread_local std::pair<VkCommandBuffer, std::uint64_t*> last{};
  if (last.first != buffer) {
    const std::scoped_lock lock{vulkan_objects().mutex};
    last = {buffer, &vulkan_objects().draws[buffer]};
  }
  return *last.second;
}

}  // namespace

#define HOOK_VULKAN_DRAW(name)                                                               \
  HOOK(void, name, VkCommandBuffer buffer, Word a, Word b, Word c, Word d, Word e, Word f) { \
    note_drawing();                                                                          \
    ++draws_in(buffer);                                                                      \
    real(buffer, a, b, c, d, e, f);                                                          \
  }
HOOK_VULKAN_DRAW(vkCmdDraw)
HOOK_VULKAN_DRAW(vkCmdDrawIndexed)
HOOK_VULKAN_DRAW(vkCmdDrawIndirect)
HOOK_VULKAN_DRAW(vkCmdDrawIndirectCount)
HOOK_VULKAN_DRAW(vkCmdDrawIndexedIndirect)
HOOK_VULKAN_DRAW(vkCmdDrawIndexedIndirectCount)

HOOK(VkResult, vkBeginCommandBuffer, VkCommandBuffer buffer, const VkCommandBufferBeginInfo* info) {
  draws_in(buffer) = 0;
  return real(buffer, info);
}

HOOK(void, vkCmdExecuteCommands, VkCommandBuffer buffer, std::uint32_t count,
     const VkCommandBuffer* secondaries) {
  for (VkCommandBuffer secondary : std::span{secondaries, count})
    draws_in(buffer) += draws_in(secondary);
  real(buffer, count, secondaries);
}

HOOK(VkResult, vkQueueSubmit, VkQueue queue, std::uint32_t count, const VkSubmitInfo* batches,
     VkFence fence) {
  note_drawing();
  for (const VkSubmitInfo& batch : std::span{batches, count}) {
    for (VkCommandBuffer buffer : std::span{batch.pCommandBuffers, batch.commandBufferCount})
      this_thread.draw_calls.add(draws_in(buffer));
  }
  const SystemWork submitting;
  return real(queue, count, batches, fence);
}

HOOK(VkResult, vkQueueSubmit2, VkQueue queue, std::uint32_t count, const VkSubmitInfo2* batches,
     VkFence fence) {
  note_drawing();
  for (const VkSubmitInfo2& batch : std::span{batches, count}) {
    for (const auto& one : std::span{batch.pCommandBufferInfos, batch.commandBufferInfoCount})
      this_thread.draw_calls.add(draws_in(one.commandBuffer));
  }
  const SystemWork submitting;
  return real(queue, count, batches, fence);
}

// A driver's `new` would pass for the game's.
#define HOOK_COMPILING(name)                                             \
  HOOK(VkResult, name, Word a, Word b, Word c, Word d, Word e, Word f) { \
    const SystemWork compiling;                                          \
    return real(a, b, c, d, e, f);                                       \
  }
HOOK_COMPILING(vkCreateGraphicsPipelines)
HOOK_COMPILING(vkCreateComputePipelines)

HOOK(VkResult, vkCreateImage, VkDevice device, const VkImageCreateInfo* info,
     const VkAllocationCallbacks* allocator, VkImage* image) {
  const VkResult result = real(device, info, allocator, image);
  const bool is_texture = (info->usage & VK_IMAGE_USAGE_SAMPLED_BIT) != 0 &&
                          (info->flags & VK_IMAGE_CREATE_DISJOINT_BIT) == 0;
  if (result != VK_SUCCESS || !is_texture) return result;
  VkMemoryRequirements needs{};
  REAL(vkGetImageMemoryRequirements)(device, *image, &needs);
  const std::scoped_lock lock{vulkan_objects().mutex};
  texture_bytes += vulkan_objects().image_bytes[*image] = static_cast<std::int64_t>(needs.size);
  return result;
}

HOOK(void, vkDestroyImage, VkDevice device, VkImage image, const VkAllocationCallbacks* allocator) {
  {
    const std::scoped_lock lock{vulkan_objects().mutex};
    if (const auto gone = vulkan_objects().image_bytes.extract(image))
      texture_bytes -= gone.mapped();
  }
  real(device, image, allocator);
}

}  // namespace perfd::wrap
