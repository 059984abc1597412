#include "game/bench/wrap/graphics/vulkan_readback.hpp"

#include <optional>
#include <span>

#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {
namespace {

/// Where the top eight bits of each colour lie.
struct Shifts {
  unsigned red, green, blue;
};

std::optional<Shifts> shifts_of(VkFormat format) {
  switch (format) {
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_B8G8R8A8_SRGB:
      return Shifts{16, 8, 0};
    case VK_FORMAT_R8G8B8A8_UNORM:
    case VK_FORMAT_R8G8B8A8_SRGB:
      return Shifts{0, 8, 16};
    case VK_FORMAT_A2R10G10B10_UNORM_PACK32:
      return Shifts{22, 12, 2};
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
      return Shifts{2, 12, 22};
    default:
      return std::nullopt;
  }
}

/// A buffer that the host can read.
class HostBuffer {
 public:
  HostBuffer(const PresentedImage& presented, VkDeviceSize bytes) : device_{presented.device} {
    const VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                  .size = bytes,
                                  .usage = VK_BUFFER_USAGE_TRANSFER_DST_BIT};
    if (REAL(vkCreateBuffer)(device_, &info, nullptr, &buffer) != VK_SUCCESS) return;
    VkMemoryRequirements needs{};
    REAL(vkGetBufferMemoryRequirements)(device_, buffer, &needs);
    const VkMemoryAllocateInfo allocation{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr,
                                          needs.size, host_type(presented.gpu, needs)};
    if (REAL(vkAllocateMemory)(device_, &allocation, nullptr, &memory_) != VK_SUCCESS) return;
    REAL(vkBindBufferMemory)(device_, buffer, memory_, 0);
    REAL(vkMapMemory)(device_, memory_, 0, bytes, 0, &mapped);
  }
  ~HostBuffer() {
    REAL(vkDestroyBuffer)(device_, buffer, nullptr);
    REAL(vkFreeMemory)(device_, memory_, nullptr);
  }
  HostBuffer(const HostBuffer&) = delete;
  HostBuffer& operator=(const HostBuffer&) = delete;

  VkBuffer buffer{};
  /// Null if there was no memory for it.
  void* mapped = nullptr;

 private:
  /// The standard promises one.
  static std::uint32_t host_type(VkPhysicalDevice gpu, const VkMemoryRequirements& needs) {
    constexpr VkFlags wanted =
        VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkPhysicalDeviceMemoryProperties memory{};
    REAL(vkGetPhysicalDeviceMemoryProperties)(gpu, &memory);
    std::uint32_t type = 0;
    while ((needs.memoryTypeBits >> type & 1U) == 0 ||
           (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
      ++type;
    return type;
  }

  VkDevice device_;
  VkDeviceMemory memory_{};
};

void change_layout(VkCommandBuffer commands, VkImage image, VkImageLayout from, VkImageLayout to) {
  const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr,
                                VK_ACCESS_MEMORY_WRITE_BIT, VK_ACCESS_HOST_READ_BIT};
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                     .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT,
                                     .oldLayout = from,
                                     .newLayout = to,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
  REAL(vkCmdPipelineBarrier)(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                             VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                             &to_host, 0, nullptr, 1, &barrier);
}

void copy_image(const PresentedImage& presented, VkBuffer buffer) {
  const VkCommandPoolCreateInfo pool_info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                          .queueFamilyIndex = presented.queue_family};
  VkCommandPool pool{};
  REAL(vkCreateCommandPool)(presented.device, &pool_info, nullptr, &pool);
  const VkCommandBufferAllocateInfo allocation{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                               nullptr, pool, VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  VkCommandBuffer commands{};
  REAL(vkAllocateCommandBuffers)(presented.device, &allocation, &commands);

  constexpr VkImageLayout to_show = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;
  constexpr VkImageLayout to_copy = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const VkCommandBufferBeginInfo beginning{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  const VkBufferImageCopy whole{
      .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1},
      .imageExtent = {presented.extent.width, presented.extent.height, 1}};
  REAL(vkBeginCommandBuffer)(commands, &beginning);
  change_layout(commands, presented.image, to_show, to_copy);
  REAL(vkCmdCopyImageToBuffer)(commands, presented.image, to_copy, buffer, 1, &whole);
  change_layout(commands, presented.image, to_copy, to_show);
  REAL(vkEndCommandBuffer)(commands);

  const VkSubmitInfo batch{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                           .commandBufferCount = 1,
                           .pCommandBuffers = &commands};
  REAL(vkQueueSubmit)(presented.queue, 1, &batch, nullptr);
  REAL(vkQueueWaitIdle)(presented.queue);
  REAL(vkDestroyCommandPool)(presented.device, pool, nullptr);
}

}  // namespace

Pixels read_back(const PresentedImage& presented) {
  const std::optional<Shifts> shifts = shifts_of(presented.format);
  Pixels pixels{
      {static_cast<int>(presented.extent.width), static_cast<int>(presented.extent.height)}};
  const HostBuffer copy{presented, pixels.size.area() * sizeof(std::uint32_t)};
  if (!shifts || copy.mapped == nullptr) return {};
  copy_image(presented, copy.buffer);
  for (const std::uint32_t pixel :
       std::span{static_cast<const std::uint32_t*>(copy.mapped), pixels.size.area()}) {
    const auto byte = [&](unsigned shift) { return pixel >> shift & 0xffU; };
    pixels.colours.push_back(byte(shifts->red) << 16U | byte(shifts->green) << 8U |
                             byte(shifts->blue));
  }
  return pixels;
}

}  // namespace perfd::wrap
