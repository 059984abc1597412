// Frames under Vulkan.
#include <map>
#include <utility>

#include "game/bench/wrap/caller.hpp"
#include "game/bench/wrap/frames.hpp"
#include "game/bench/wrap/graphics/vulkan_readback.hpp"
#include "game/bench/wrap/hook.hpp"

namespace perfd::wrap {
namespace {

struct Swapchain {
  VkDevice device;
  VkFormat format;
  VkExtent2D extent;
  bool can_be_copied;
};

/// What a present does not say for itself.
struct VulkanHandles {
  std::mutex mutex;
  std::map<VkDevice, VkPhysicalDevice> gpus;
  std::map<VkQueue, std::uint32_t> families;
  std::map<VkSwapchainKHR, Swapchain> swapchains;
};

VulkanHandles& handles() {
  static auto& known = *new VulkanHandles;
  return known;
}

/// The two calls by which Vulkan gives a list.
template <typename Item>
std::vector<Item> list_from(auto* get, auto... arguments) {
  std::uint32_t count = 0;
  get(arguments..., &count, nullptr);
  std::vector<Item> items(count);
  get(arguments..., &count, items.data());
  return items;
}

class VulkanScreen final : public Screen {
 public:
  VkResult present(VkQueue queue, const VkPresentInfoKHR& asked) {
    {
      const std::scoped_lock lock{handles().mutex};
      chain_ = handles().swapchains[asked.pSwapchains[0]];
      presented_ = {handles().gpus[chain_.device],
                    chain_.device,
                    queue,
                    handles().families[queue],
                    nullptr,
                    chain_.format,
                    chain_.extent};
    }
    info_ = asked;
    VkResult result = VK_SUCCESS;
    end_frame(*this, [&] {
      result = REAL(vkQueuePresentKHR)(queue, &info_);
      info_ = {};
    });
    return result;
  }

  bool has_gpu() const override { return true; }

  std::string renderer() override {
    VkPhysicalDeviceProperties properties{};
    REAL(vkGetPhysicalDeviceProperties)(presented_.gpu, &properties);
    return std::string{properties.deviceName} + " (Vulkan)";
  }

  /// Takes over the present's wait for its semaphores.
  void finish() override {
    const std::vector<VkPipelineStageFlags> stages(info_.waitSemaphoreCount,
                                                   VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
    const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr,
                             std::exchange(info_.waitSemaphoreCount, 0), info_.pWaitSemaphores,
                             stages.data()};
    REAL(vkQueueSubmit)(presented_.queue, 1, &batch, nullptr);
    REAL(vkQueueWaitIdle)(presented_.queue);
  }

  Extent size() override {
    return {static_cast<int>(chain_.extent.width), static_cast<int>(chain_.extent.height)};
  }

  Pixels read_pixels() override {
    // Once it has been presented, the image is no longer ours to touch.
    if (!chain_.can_be_copied || info_.swapchainCount == 0) return {};
    presented_.image = list_from<VkImage>(REAL(vkGetSwapchainImagesKHR), chain_.device,
                                          info_.pSwapchains[0])[info_.pImageIndices[0]];
    return read_back(presented_);
  }

 private:
  Swapchain chain_{};
  PresentedImage presented_{};
  VkPresentInfoKHR info_{};
};

/// With images that can be copied, and no vsync.
VkSwapchainCreateInfoKHR adapted(VkSwapchainCreateInfoKHR info, VkPhysicalDevice gpu) {
  VkSurfaceCapabilitiesKHR surface{};
  REAL(vkGetPhysicalDeviceSurfaceCapabilitiesKHR)(gpu, info.surface, &surface);
  info.imageUsage |= surface.supportedUsageFlags & VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  info.clipped = VK_FALSE;
  const auto modes = list_from<VkPresentModeKHR>(REAL(vkGetPhysicalDeviceSurfacePresentModesKHR),
                                                 gpu, info.surface);
  for (const auto mode : {VK_PRESENT_MODE_MAILBOX_KHR, VK_PRESENT_MODE_IMMEDIATE_KHR}) {
    if (std::ranges::count(modes, mode) > 0) info.presentMode = mode;
  }
  return info;
}

}  // namespace

HOOK(VkResult, vkCreateDevice, VkPhysicalDevice gpu, const VkDeviceCreateInfo* info,
     const VkAllocationCallbacks* allocator, VkDevice* device) {
  const VkResult result = real(gpu, info, allocator, device);
  const std::scoped_lock lock{handles().mutex};
  if (result == VK_SUCCESS) handles().gpus[*device] = gpu;
  return result;
}

HOOK(void, vkGetDeviceQueue, VkDevice device, std::uint32_t family, std::uint32_t index,
     VkQueue* queue) {
  real(device, family, index, queue);
  const std::scoped_lock lock{handles().mutex};
  handles().families[*queue] = family;
}

HOOK(void, vkGetDeviceQueue2, VkDevice device, const VkDeviceQueueInfo2* info, VkQueue* queue) {
  real(device, info, queue);
  const std::scoped_lock lock{handles().mutex};
  handles().families[*queue] = info->queueFamilyIndex;
}

HOOK(VkResult, vkCreateSwapchainKHR, VkDevice device, const VkSwapchainCreateInfoKHR* asked,
     const VkAllocationCallbacks* allocator, VkSwapchainKHR* swapchain) {
  const std::scoped_lock lock{handles().mutex};
  const VkSwapchainCreateInfoKHR info =
      is_wrapped() ? adapted(*asked, handles().gpus[device]) : *asked;
  const VkResult result = real(device, &info, allocator, swapchain);
  if (result == VK_SUCCESS) {
    handles().swapchains[*swapchain] = {device, info.imageFormat, info.imageExtent,
                                        (info.imageUsage & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0};
  }
  return result;
}

HOOK(VkResult, vkQueuePresentKHR, VkQueue queue, const VkPresentInfoKHR* info) {
  static auto& screen = *new VulkanScreen;
  return screen.present(queue, *info);
}

HOOK(void*, vkGetInstanceProcAddr, VkInstance instance, const char* name) {
  return substitute(name, real(instance, name), CALLER);
}

HOOK(void*, vkGetDeviceProcAddr, VkDevice device, const char* name) {
  return substitute(name, real(device, name), CALLER);
}

}  // namespace perfd::wrap
