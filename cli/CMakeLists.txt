add_library(atrest_terminal STATIC flags.c process.c terminal.c)
target_include_directories(atrest_terminal PUBLIC .)
# Of the library it sees only the public header. core/ is plumbing, and knows nothing of scenes.
target_link_libraries(atrest_terminal PUBLIC atrest atrest_core m)

add_executable(atrest_cli batch.c export.c fit.c import.c main.c summary.c validate.c workers.c)
target_link_libraries(atrest_cli PRIVATE atrest_terminal)
set_target_properties(atrest_cli PROPERTIES OUTPUT_NAME atrest)

# A program of its own, which `atrest view` starts, so that no other command loads GLFW.
find_package(glfw3 3.3 QUIET)
if(glfw3_FOUND)
  add_executable(atrest_view viewer/main.c viewer/picture.c viewer/window.c viewer/world.c)
  target_link_libraries(atrest_view PRIVATE atrest_terminal mujoco::mujoco glfw PNG::PNG)
  set_target_properties(atrest_view PROPERTIES OUTPUT_NAME atrest-view)
else()
  message(WARNING "GLFW was not found, so 'atrest view' is not built")
endif()
