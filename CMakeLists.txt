cmake_minimum_required(VERSION 3.22)
project(atrest VERSION 0.1.0 LANGUAGES C)

option(ATREST_TESTS "Build the tests" ON)
option(ATREST_WERROR "Treat compiler warnings as errors" OFF)
option(ATREST_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(ATREST_SANITIZE_THREADS "Build with ThreadSanitizer" OFF)
option(ATREST_FUZZ "Build the libFuzzer targets; needs Clang and ATREST_SANITIZE" OFF)

# Beside the libraries: the sources of the decoder and the sensor, for hosts of other versions.
set(ATREST_LAYER_FOLDER atrest-layer)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Stage.cmake)

foreach(folder core geometry scene simulator scene_import perception solver mjcf_export
               validation report plugin/sensor plugin/layer plugin/attach pipeline
               pipeline/front cli python examples examples/c)
  add_subdirectory(${folder})
endforeach()

if(ATREST_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

include(cmake/Install.cmake)
