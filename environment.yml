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
  # build
  - c-compiler
  - cmake
  - ninja
  - pkg-config
  # tests and lint
  - cmocka
  - clang-format
  - clang-tools
