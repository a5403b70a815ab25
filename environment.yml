# All that it takes to build, run and pip-install atrest. tests/environment.yml adds the test tools.
name: atrest
channels:
  - conda-forge
dependencies:
  # libraries
  - libmujoco=3.12
  - suitesparse
  # CHOLMOD loads a BLAS that atrest never calls. OpenBLAS would start threads as it loads, and end
  # the process if one failed to start.
  - libblas=*=*netlib
  - libccd-double
  - qhull
  - assimp
  - libpng
  - libjpeg-turbo
  - libtiff
  - openexr
  - libzip
  - libxml2-devel
  - liblzf
  - yaml
  - jansson
  - glfw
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
