# What `make test` adds to environment.yml.
name: atrest
channels:
  - conda-forge
dependencies:
  - cmocka
  - libcholmod  # for a benchmark
  - clang-format=22
  - clang-tools=22
  - clang-22  # the compiler headers that clang-tidy needs
  - pytest
  - ruff=0.16
  - mypy=1.20
  - distributed
