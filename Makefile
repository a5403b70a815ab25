# A thin front for CMake. Everything, the conda environment included, goes under build/.
#
#   make build     build/bin/atrest, build/lib/libatrest.so and the package build/python/atrest
#   make demo      generate an example scene and fit it
#   make test      lint, and run all tests, also under the sanitizers
#   make fuzz      run libFuzzer on each reader of files, for FUZZ_SECONDS each
#   make accuracy  score a fit of each kind of generated scene against its truth
#   make pass-rate the same for 70 scenes from seeds that no tuning used
#   make bench     time and peak memory, beside those of the released commit
#   make images    the pictures of the docs; needs Chromium, and a display or xvfb-run
#   make install   into PREFIX, which is the active conda environment unless it is given
#   make package   an archive of the same files, in build/

ENV := build/env
export PATH := $(CURDIR)/$(ENV)/bin:$(PATH)

CONDA ?= $(shell for tool in micromamba mamba conda; do command -v $$tool && break; done)
ifeq ($(CONDA),)
CONDA := build/tools/micromamba
FETCHED := $(CONDA)
endif
MICROMAMBA_RELEASE := https://github.com/mamba-org/micromamba-releases/releases/latest/download
PLATFORM := linux-$(patsubst x86_64,64,$(shell uname -m))
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
PREFIX ?= $(CONDA_PREFIX)

# With STRICT=build, the plain build is the strict one, so that the library is compiled only once.
STRICT ?= build/strict
STRICT_OPTIONS = -DATREST_WERROR=ON -DATREST_TESTS=ON
# How many states of each function Clang's analyser explores. This is its own default.
ANALYZER_NODES ?= 225000

# $(call sources,NAME): the project's own files that match a pattern. The copies of released files
# are left out, since they must stay as they are.
sources = $(shell find . \( -path ./build -o -path ./tests/released/0.1 -o -name '.?*' \) -prune \
  -o -name '$(1)' -print | sort)

# $(call configure,FOLDER,OPTIONS)
configure = $(ENV)/bin/cmake -S . -B $(1) -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$(CURDIR)/$(ENV)" -DCMAKE_C_COMPILER="$(CURDIR)/$(ENV)/bin/cc" $(2)
compile = $(ENV)/bin/cmake --build $(1) --parallel $(JOBS)
run_tests = $(ENV)/bin/ctest --test-dir $(1) --output-on-failure --no-tests=error --parallel $(JOBS)

# Conda's compiler searches these by itself, so they are not in the compile commands.
TIDY_INCLUDES = --extra-arg=--sysroot="$$($(ENV)/bin/cc -print-sysroot)" \
  --extra-arg=-isystem"$(CURDIR)/$(ENV)/include" \
  --extra-arg=-idirafter"$$($(ENV)/bin/cc -print-file-name=include)"

.PHONY: accuracy pass-rate bench images build demo install package format clean
.PHONY: test lint test-strict test-sanitized test-threads test-python test-versions test-engines
.PHONY: test-mjx test-release fuzz other-environments
.NOTPARALLEL:

build: $(ENV)/.ready
	$(call configure,build,-DATREST_TESTS=OFF -DATREST_WERROR=$(if $(filter build,$(STRICT)),ON,OFF))
	$(call compile,build)

demo: build
	build/bin/atrest-example demo --seed 1 -o build/demo/input
	build/bin/atrest fit build/demo/input/scene.json -o build/demo/result

# ARGS goes to the script, as in `make pass-rate ARGS="--each 20"`.
accuracy: build
	$(ENV)/bin/python tests/benchmarks/accuracy.py build/bin build/accuracy $(ARGS)

pass-rate: build
	$(ENV)/bin/python tests/benchmarks/pass_rate.py build/bin build/pass-rate $(ARGS)

# The release to compare with is built from the repository's history, in an environment of its own.
RELEASED ?= 084dfbf
RELEASED_BIN = build/released/$(RELEASED)/build/bin

# SCENES adds your own manifests, and BASELINE a command to time beside atrest on each of them.
bench: build $(RELEASED_BIN)/atrest
	$(ENV)/bin/python tests/benchmarks/bench.py build/bin $(RELEASED_BIN) build/bench $(ARGS) \
	  --baseline "$(BASELINE)" $(SCENES)

build/released/%/build/bin/atrest: | $(FETCHED)
	mkdir -p build/released/$*
	git archive --output build/released/$*.tar $*
	tar --extract --file build/released/$*.tar --directory build/released/$*
	$(MAKE) -C build/released/$* build CONDA="$(abspath $(CONDA))"

images: build
	PYTHONPATH=tests/benchmarks $(ENV)/bin/python docs/images/make_images.py build/bin build/images

install: build
	$(if $(PREFIX),,$(error Activate a conda environment, or give PREFIX=folder))
	$(ENV)/bin/cmake --install build --prefix "$(PREFIX)"

package: build
	$(ENV)/bin/cpack --config build/CPackConfig.cmake -B build

test: build lint test-strict test-sanitized test-threads test-python

lint: $(ENV)/.ready-for-tests
	$(call configure,$(STRICT),$(STRICT_OPTIONS))
	@echo clang-format; $(ENV)/bin/clang-format --dry-run --Werror $(call sources,*.[ch])
	@echo clang-tidy; printf '%s\n' $(call sources,*.c) | \
	  xargs -n 4 -P $(JOBS) $(ENV)/bin/clang-tidy --quiet -p $(STRICT) $(TIDY_INCLUDES) \
	  $(patsubst %,--extra-arg=-Xclang --extra-arg=%,-analyzer-config max-nodes=$(ANALYZER_NODES))
	@echo ruff; $(ENV)/bin/ruff format --check $(call sources,*.py)
	@$(ENV)/bin/ruff check $(call sources,*.py)
	@echo mypy; $(ENV)/bin/mypy $(filter-out ./tests/%,$(call sources,*.py)) \
	  $(filter-out tests/benchmarks/test_%,$(wildcard tests/benchmarks/*.py))

test-strict: $(ENV)/.ready-for-tests
	$(call configure,$(STRICT),$(STRICT_OPTIONS))
	$(call compile,$(STRICT))
	$(call run_tests,$(STRICT))

test-sanitized: $(ENV)/.ready-for-tests
	$(call configure,build/sanitized,-DATREST_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo)
	$(call compile,build/sanitized)
	$(call run_tests,build/sanitized)

# The tests that fit or validate on several threads, and those that call from several at once.
THREADED_TESTS := parallel api reuse products decoder validate
test-threads: $(ENV)/.ready-for-tests
	$(call configure,build/threads,-DATREST_SANITIZE_THREADS=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo)
	$(call compile,build/threads) --target $(THREADED_TESTS:%=test_%)
	OMP_NUM_THREADS=4 $(call run_tests,build/threads) -R "^($$(echo $(THREADED_TESTS) | tr ' ' '|'))$$"

# Clang takes the C library and the linker of conda's GCC.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_OPTIONS = -DATREST_FUZZ=ON -DATREST_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug \
  -DCMAKE_C_COMPILER="$(CURDIR)/$(ENV)/bin/clang-22"

fuzz: build $(ENV)/.ready-for-tests
	$(call configure,build/fuzz,$(FUZZ_OPTIONS))
	$(call compile,build/fuzz) --target tests/scene_import/all $(FUZZ_TARGETS:%=fuzz_%)
	tests/fuzz/seeds.sh build/fuzz build/bin/atrest
	printf '%s\n' $(FUZZ_TARGETS) | xargs -n 1 -P $(JOBS) tests/fuzz/run.sh build/fuzz $(FUZZ_SECONDS)

test-python: build $(ENV)/.ready-for-tests
	$(ENV)/bin/python -m pytest

# Other versions of MuJoCo, each in an environment of its own. The newest is its makers' npm package.
packages_3.2.7 := python=3.11 mujoco-python=3.2.7 pytest
packages_3.5 := python=3.12 mujoco-python=3.5 pytest
packages_3.6 := python=3.12 mujoco-python=3.6 pytest
packages_3.9 := libmujoco=3.9
packages_newest := nodejs=26
NEWEST := build/mujoco/newest
VERSIONS := $(NEWEST)/node_modules $(patsubst %,build/mujoco/%/.ready,3.2.7 3.5 3.6 3.9)

test-versions: build $(ENV)/.ready-for-tests $(VERSIONS)
	$(ENV)/bin/python -m pytest tests/versions

build/mujoco/%/.ready: | $(FETCHED)
	rm -rf $(@D)
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge $(packages_$*)
	touch $@

$(NEWEST)/node_modules: $(NEWEST)/.ready
	PATH="$(CURDIR)/$(NEWEST)/bin:$$PATH" npm install --silent --prefix $(NEWEST) @mujoco/mujoco@4.1
	touch $@

# The exports in PyBullet and OpenUSD. The latter comes without its dependencies: all but TBB serve
# its viewer, and Qt would double the environment.
ENGINES := build/engines

test-engines: build $(ENGINES)/.ready
	$(ENGINES)/bin/python -m pytest tests/engines

$(ENGINES)/.ready: | $(FETCHED)
	rm -rf $(@D)
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge \
	  python=3.11 pybullet=3.25 pillow pytest tbb "libblas=*=*netlib"
	"$(CONDA)" install --yes --quiet --prefix "$(CURDIR)/$(@D)" --channel conda-forge --no-deps \
	  "openusd=25.11=py311*"
	touch $@

other-environments: $(VERSIONS) $(ENGINES)/.ready

# MJX is large, and slow to compile, so .ci/run leaves it out.
packages_mjx := python=3.11 mujoco-python=3.2.7 mujoco-mjx=3.2.7 pytest

test-mjx: build build/mujoco/mjx/.ready
	CONDA_PREFIX="$(CURDIR)/build/mujoco/mjx" build/mujoco/mjx/bin/python -m pytest tests/mjx

test-release: $(FETCHED)
	CONDA="$(CONDA)" tests/release.sh

format: $(ENV)/.ready-for-tests
	@$(ENV)/bin/clang-format -i $(call sources,*.[ch])
	@$(ENV)/bin/ruff format $(call sources,*.py)

clean:
	rm -rf build

# Made afresh when its list changes, along with what CMake remembers of the old one.
$(ENV)/.ready: environment.yml | $(FETCHED)
	rm -rf $(ENV) build/CMakeCache.txt build/*/CMakeCache.txt
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/$(ENV)" --file environment.yml
	touch $@

$(ENV)/.ready-for-tests: tests/environment.yml $(ENV)/.ready
	"$(CONDA)" env update $(if $(findstring mamba,$(notdir $(CONDA))),--yes) --quiet \
	  --prefix "$(CURDIR)/$(ENV)" --file tests/environment.yml
	touch $@

build/tools/micromamba:
	mkdir -p $(@D)
	curl --fail --location --output $@.part $(MICROMAMBA_RELEASE)/micromamba-$(PLATFORM)
	chmod +x $@.part
	mv $@.part $@
