# Also builds alone, against an installed atrest: cmake -S examples/c -B DIR -DCMAKE_PREFIX_PATH=...
cmake_minimum_required(VERSION 3.22)
project(atrest_examples LANGUAGES C)

if(PROJECT_IS_TOP_LEVEL)
  find_package(atrest 0.1 REQUIRED)
  find_package(mujoco ${atrest_MUJOCO_VERSION} EXACT REQUIRED)
else()
  add_library(atrest::atrest ALIAS atrest)
endif()

add_executable(example_fit fit.c)
target_link_libraries(example_fit PRIVATE atrest::atrest)

add_executable(example_push push.c)
target_link_libraries(example_push PRIVATE atrest::atrest mujoco::mujoco)
