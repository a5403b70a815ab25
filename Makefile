# A thin front for CMake. Everything, the conda environment included, goes under build/.
#
#   make build   build/bin/atrest and build/lib/libatrest.so
#   make demo    generate an example scene and fit it
#   make test    lint, and run all tests, also under AddressSanitizer and UBSan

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

# $(call sources,NAME): the project's own files that match a pattern.
sources = $(shell find . \( -path ./build -o -name '.?*' \) -prune -o -name '$(1)' -print | sort)

# $(call configure,FOLDER,OPTIONS)
configure = $(ENV)/bin/cmake -S . -B $(1) -G Ninja --log-level=WARNING \
  -DCMAKE_PREFIX_PATH="$(CURDIR)/$(ENV)" -DCMAKE_C_COMPILER="$(CURDIR)/$(ENV)/bin/cc" $(2)
compile = $(ENV)/bin/cmake --build $(1) --parallel $(JOBS)
run_tests = $(ENV)/bin/ctest --test-dir $(1) --output-on-failure --no-tests=error --parallel $(JOBS)

# Conda's compiler searches these by itself, so they are not in the compile commands.
TIDY_INCLUDES = --extra-arg=--sysroot="$$($(ENV)/bin/cc -print-sysroot)" \
  --extra-arg=-isystem"$(CURDIR)/$(ENV)/include" \
  --extra-arg=-idirafter"$$($(ENV)/bin/cc -print-file-name=include)"

.PHONY: build demo test lint test-strict test-sanitized format clean
.NOTPARALLEL:

build: $(ENV)/.ready
	$(call configure,build,-DATREST_TESTS=OFF)
	$(call compile,build)

demo: build
	build/bin/atrest-example demo --seed 1 -o build/demo/input
	build/bin/atrest fit build/demo/input/scene.json -o build/demo/result

test: build lint test-strict test-sanitized

lint: $(ENV)/.ready
	$(call configure,build/strict,-DATREST_WERROR=ON)
	@echo clang-format; $(ENV)/bin/clang-format --dry-run --Werror $(call sources,*.[ch])
	@echo clang-tidy; printf '%s\n' $(call sources,*.c) | \
	  xargs -n 4 -P $(JOBS) $(ENV)/bin/clang-tidy --quiet -p build/strict $(TIDY_INCLUDES)
ifneq ($(call sources,*.py),)
	ruff format --check $(call sources,*.py)
	ruff check $(call sources,*.py)
	mypy --strict $(call sources,*.py)
endif

test-strict: $(ENV)/.ready
	$(call configure,build/strict,-DATREST_WERROR=ON)
	$(call compile,build/strict)
	$(call run_tests,build/strict)

test-sanitized: $(ENV)/.ready
	$(call configure,build/sanitized,-DATREST_SANITIZE=ON -DCMAKE_BUILD_TYPE=RelWithDebInfo)
	$(call compile,build/sanitized)
	$(call run_tests,build/sanitized)

format: $(ENV)/.ready
	@$(ENV)/bin/clang-format -i $(call sources,*.[ch])

clean:
	rm -rf build

# Made afresh when its list changes, along with what CMake remembers of the old one.
$(ENV)/.ready: environment.yml | $(FETCHED)
	rm -rf $(ENV) build/CMakeCache.txt build/*/CMakeCache.txt
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/$(ENV)" --file environment.yml
	touch $@

build/tools/micromamba:
	mkdir -p $(@D)
	curl --fail --location --output $@.part $(MICROMAMBA_RELEASE)/micromamba-$(PLATFORM)
	chmod +x $@.part
	mv $@.part $@
