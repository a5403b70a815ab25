name: atrest
channels:
  - conda-forge
dependencies:
  # libraries
  - libmujoco=3.12
  - suitesparse
  - libccd-double
  - qhull
  - embree
  - assimp
  - libpng
  - libjpeg-turbo
  - jansson
  - glfw
  - xxhash
  # build
  - c-compiler
  - cmake
  - ninja
  - pkg-config
  # tests and lint
  - cmocka
  - clang-format=22
  - clang-tools=22
  - clang-22  # the compiler headers that clang-tidy needs
