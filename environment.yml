# All that it takes to build, run and pip-install atrest. tests/environment.yml adds the test tools.
name: atrest
channels:
  - conda-forge
dependencies:
  # libraries
  - libmujoco=3.12
  - libcamd
  - libccd-double
  - qhull
  - assimp
  - libpng
  - libdeflate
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
  # The smallest BLAS for NumPy, and one that starts no threads.
  - libblas=*=*netlib
  - pip
  - scikit-build-core>=1.0
