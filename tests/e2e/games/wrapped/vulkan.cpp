// Vulkan, in a window of xcb. Boxes are cleared, which takes no shaders. Each also gets a draw call
// that draws nothing, so that there is something to count.
#include <vector>

#define VK_USE_PLATFORM_XCB_KHR
#include <vulkan/vulkan.h>

#include "xcb_screen.hpp"

namespace square {
namespace {

constexpr VkFormat pixel_format = VK_FORMAT_B8G8R8A8_UNORM;

/// Calls one of Vulkan's many functions that describe a thing, and get its handle.
template <typename Owner, typename Info, typename Handle>
Handle create(VkResult (*function)(Owner, const Info*, const VkAllocationCallbacks*, Handle*),
              Owner owner, const std::type_identity_t<Info>& info) {
  Handle handle{};
  require(function(owner, &info, nullptr, &handle) == VK_SUCCESS, "Vulkan refuses");
  return handle;
}

VkInstance create_instance() {
  constexpr std::array extensions{VK_KHR_SURFACE_EXTENSION_NAME, VK_KHR_XCB_SURFACE_EXTENSION_NAME};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .enabledExtensionCount = extensions.size(),
                                  .ppEnabledExtensionNames = extensions.data()};
  VkInstance instance{};
  require(vkCreateInstance(&info, nullptr, &instance) == VK_SUCCESS, "no Vulkan");
  return instance;
}

VkDevice create_device(VkPhysicalDevice gpu) {
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const char* extension = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
  return create(vkCreateDevice, gpu,
                {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                 .queueCreateInfoCount = 1,
                 .pQueueCreateInfos = &queue,
                 .enabledExtensionCount = 1,
                 .ppEnabledExtensionNames = &extension});
}

VkRenderPass create_pass(VkDevice device) {
  const VkAttachmentDescription attachment{.format = pixel_format,
                                           .samples = VK_SAMPLE_COUNT_1_BIT,
                                           .loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR,
                                           .finalLayout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR};
  const VkAttachmentReference colour{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  const VkSubpassDescription subpass{.colorAttachmentCount = 1, .pColorAttachments = &colour};
  return create(vkCreateRenderPass, device,
                {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                 .attachmentCount = 1,
                 .pAttachments = &attachment,
                 .subpassCount = 1,
                 .pSubpasses = &subpass});
}

VkPipeline create_idle_pipeline(VkDevice device, VkRenderPass pass) {
  constexpr std::array<std::uint32_t, 29> empty_shader{
      0x07230203, 0x10000, 0,       5,          0,  // SPIR-V 1.0, with ids below 5
      0x20011,    1,                                // OpCapability Shader
      0x3000e,    0,       1,                       // OpMemoryModel Logical GLSL450
      0x5000f,    0,       1,       0x6e69616d, 0,  // OpEntryPoint Vertex %1 "main"
      0x20013,    2,                                // %2 = OpTypeVoid
      0x30021,    3,       2,                       // %3 = OpTypeFunction %2
      0x50036,    2,       1,       0,          3,  // %1 = OpFunction %2 None %3
      0x200f8,    4,       0x100fd, 0x10038};       // %4 = OpLabel, OpReturn, OpFunctionEnd
  const VkPipelineShaderStageCreateInfo stage{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
      .stage = VK_SHADER_STAGE_VERTEX_BIT,
      .module = create(vkCreateShaderModule, device,
                       {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                        .codeSize = sizeof empty_shader,
                        .pCode = empty_shader.data()}),
      .pName = "main"};
  const VkPipelineVertexInputStateCreateInfo vertices{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = VK_TRUE,
      .lineWidth = 1};
  const VkGraphicsPipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
      .stageCount = 1,
      .pStages = &stage,
      .pVertexInputState = &vertices,
      .pInputAssemblyState = &assembly,
      .pRasterizationState = &rasterization,
      .layout =
          create(vkCreatePipelineLayout, device, {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO}),
      .renderPass = pass};
  VkPipeline pipeline{};
  require(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipeline) == VK_SUCCESS,
          "no pipeline");
  return pipeline;
}

void create_texture(VkDevice device, std::uint32_t kb) {
  VkImage image = create(vkCreateImage, device,
                         {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                          .imageType = VK_IMAGE_TYPE_2D,
                          .format = pixel_format,
                          .extent = {texture_width, kb, 1},
                          .mipLevels = 1,
                          .arrayLayers = 1,
                          .samples = VK_SAMPLE_COUNT_1_BIT,
                          .usage = VK_IMAGE_USAGE_SAMPLED_BIT});
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(device, image, &needs);
  const std::uint32_t first_type = __builtin_ctz(needs.memoryTypeBits);
  vkBindImageMemory(
      device, image,
      create(vkAllocateMemory, device,
             {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, nullptr, needs.size, first_type}),
      0);
}

VkClearValue clear_value(Colour colour) {
  return {
      .color = {.float32 = {colour.red / 255.0F, colour.green / 255.0F, colour.blue / 255.0F, 1}}};
}

VkExtent2D extent_of(int width, int height) {
  return {static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
}

class VulkanScreen : public XcbScreen {
 public:
  explicit VulkanScreen(const Options& options) : XcbScreen{options} {
    VkInstance instance = create_instance();
    surface_ = create(vkCreateXcbSurfaceKHR, instance,
                      {.sType = VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR,
                       .connection = connection_,
                       .window = window_});
    std::uint32_t count = 1;
    vkEnumeratePhysicalDevices(instance, &count, &gpu_);
    require(gpu_ != nullptr, "no Vulkan device");
    device_ = create_device(gpu_);
    vkGetDeviceQueue(device_, 0, 0, &queue_);
    pass_ = create_pass(device_);
    pipeline_ = create_idle_pipeline(device_, pass_);
    acquired_ = create(vkCreateSemaphore, device_, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
    drawn_ = create(vkCreateSemaphore, device_, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO});
    const VkCommandBufferAllocateInfo buffer{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = create(vkCreateCommandPool, device_,
                              {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                               .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT}),
        .commandBufferCount = 1};
    vkAllocateCommandBuffers(device_, &buffer, &commands_);
    if (options.texture_kb > 0) create_texture(device_, options.texture_kb);
  }

  void draw(std::span<const Box> boxes) override {
    vkQueueWaitIdle(queue_);
    while (!acquire_image()) create_swapchain();
    record(boxes);
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkSubmitInfo submission{
        VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 1, &acquired_, &stage, 1, &commands_, 1, &drawn_};
    vkQueueSubmit(queue_, 1, &submission, {});
  }

  void present() override {
    const VkPresentInfoKHR info{
        VK_STRUCTURE_TYPE_PRESENT_INFO_KHR, nullptr, 1, &drawn_, 1, &swapchain_, &image_};
    vkQueuePresentKHR(queue_, &info);
  }

 private:
  bool acquire_image() {
    return swapchain_ != nullptr && made_for_ == size() &&
           vkAcquireNextImageKHR(device_, swapchain_, UINT64_MAX, acquired_, {}, &image_) >= 0;
  }

  void create_swapchain() {
    VkSurfaceCapabilitiesKHR offer{};
    vkGetPhysicalDeviceSurfaceCapabilitiesKHR(gpu_, surface_, &offer);
    made_for_ = size();
    extent_ = offer.currentExtent;
    swapchain_ = create(vkCreateSwapchainKHR, device_,
                        {.sType = VK_STRUCTURE_TYPE_SWAPCHAIN_CREATE_INFO_KHR,
                         .surface = surface_,
                         .minImageCount = offer.minImageCount,
                         .imageFormat = pixel_format,
                         .imageExtent = extent_,
                         .imageArrayLayers = 1,
                         .imageUsage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT,
                         .preTransform = offer.currentTransform,
                         .compositeAlpha = VK_COMPOSITE_ALPHA_OPAQUE_BIT_KHR,
                         .presentMode = VK_PRESENT_MODE_FIFO_KHR,
                         .oldSwapchain = swapchain_});
    std::uint32_t count = 0;
    vkGetSwapchainImagesKHR(device_, swapchain_, &count, nullptr);
    std::vector<VkImage> images(count);
    vkGetSwapchainImagesKHR(device_, swapchain_, &count, images.data());
    framebuffers_.clear();
    for (VkImage image : images) framebuffers_.push_back(create_framebuffer(image));
  }

  VkFramebuffer create_framebuffer(VkImage image) const {
    VkImageView view = create(vkCreateImageView, device_,
                              {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                               .image = image,
                               .viewType = VK_IMAGE_VIEW_TYPE_2D,
                               .format = pixel_format,
                               .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}});
    return create(vkCreateFramebuffer, device_,
                  {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                   .renderPass = pass_,
                   .attachmentCount = 1,
                   .pAttachments = &view,
                   .width = extent_.width,
                   .height = extent_.height,
                   .layers = 1});
  }

  void record(std::span<const Box> boxes) const {
    const VkCommandBufferBeginInfo beginning{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    vkBeginCommandBuffer(commands_, &beginning);
    const VkClearValue clear = clear_value(background);
    const VkRenderPassBeginInfo pass{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                     .renderPass = pass_,
                                     .framebuffer = framebuffers_.at(image_),
                                     .renderArea = {{}, extent_},
                                     .clearValueCount = 1,
                                     .pClearValues = &clear};
    vkCmdBeginRenderPass(commands_, &pass, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdBindPipeline(commands_, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
    for (const Box& box : boxes) {
      const VkClearAttachment colour{VK_IMAGE_ASPECT_COLOR_BIT, 0, clear_value(box.colour)};
      const VkClearRect area{{{box.x, box.y}, extent_of(box.width, box.height)}, 0, 1};
      vkCmdClearAttachments(commands_, 1, &colour, 1, &area);
      vkCmdDraw(commands_, 3, 1, 0, 0);
    }
    vkCmdEndRenderPass(commands_);
    vkEndCommandBuffer(commands_);
  }

  VkSurfaceKHR surface_{};
  VkPhysicalDevice gpu_{};
  VkDevice device_{};
  VkQueue queue_{};
  VkRenderPass pass_{};
  VkPipeline pipeline_{};
  VkSemaphore acquired_{}, drawn_{};
  VkCommandBuffer commands_{};

  VkSwapchainKHR swapchain_{};
  Size made_for_;
  VkExtent2D extent_{};
  std::vector<VkFramebuffer> framebuffers_;
  std::uint32_t image_ = 0;
};

}  // namespace

std::unique_ptr<Screen> open_screen(const Options& options) {
  return std::make_unique<VulkanScreen>(options);
}

}  // namespace square
