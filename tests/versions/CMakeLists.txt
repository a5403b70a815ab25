# The tests compile it against other versions. This build gives the linter its flags.
add_library(test_host_program OBJECT host.c)
target_link_libraries(test_host_program PRIVATE atrest mujoco::mujoco)
