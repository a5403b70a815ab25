# All that it takes to build, run and pip-install atrest. tests/environment.yml adds the test tools.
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
  - libtiff
  - liblzf
  - yaml
  - jansson
  - glfw
  - xxhash
  # build
  - c-compiler
  - cmake
  - ninja
  - pkg-config
  # the Python package
  - python=3.12
  - mujoco-python=3.12
  - numpy
  - pip
  - scikit-build-core>=1.0
