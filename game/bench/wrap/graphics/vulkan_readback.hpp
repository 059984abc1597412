#pragma once

#include <vulkan/vulkan_core.h>

#include "game/bench/wrap/screen.hpp"

namespace perfd::wrap {

/// A swapchain's image that has been drawn, and is about to be presented.
struct PresentedImage {
  VkPhysicalDevice gpu;
  VkDevice device;
  VkQueue queue;
  std::uint32_t queue_family;
  VkImage image;
  VkFormat format;
  VkExtent2D extent;
};

/// Empty unless the format has 32 bits a pixel, as all the usual ones have.
Pixels read_back(const PresentedImage& presented);

}  // namespace perfd::wrap
