perfd_layer(perfctl/importers PRIVATE Boost::headers)
perfd_embed_folder(perfd_godot_addon perfd::cli godot_addon
  ${PROJECT_SOURCE_DIR}/game/bench/godot/addons/perfd)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(perfctl ${sources})
target_compile_definitions(perfctl PRIVATE PERFD_VERSION="${PROJECT_VERSION}")
target_link_libraries(perfctl PRIVATE
  perfd_client perfd_git perfd_godot_addon perfd_importers perfd_report CLI11::CLI11)
add_dependencies(perfctl perfd_wrap)
