// libFuzzer's entry points. Each input is unpacked into an empty folder and read from there. The
// linker's --wrap routes the product's calls of arena_alloc and file_read through this file.
#include <ftw.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/random.h"
#include "fuzz/target.h"

// A small file may rightly hold a large image, which would only slow the search. Above this size,
// memory runs out instead, which also tests that unwinding leaks nothing.
enum { GRANTED_MEGABYTES = 8 };

size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);
__typeof__(arena_alloc) __real_arena_alloc;
__typeof__(file_read) __real_file_read;

// NOLINTBEGIN(misc-use-internal-linkage): libFuzzer and the linker find these by name.

static char* folder;

void expect(bool holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "expected: %s\n", what);
  abort();
}

bool is_accepted(bool succeeded, Error* error) {
  expect(succeeded || (error->kind == ERROR_INPUT && *error->message), "an input error");
  error->kind = ERROR_NONE;
  return succeeded;
}

void* __wrap_arena_alloc(Arena* arena, size_t count, size_t size) {
  const double megabytes = (double)count * (double)size / 1e6;
  expect(megabytes <= (double)kMostMegabytes, "memory within the stated limits");
  if (megabytes > GRANTED_MEGABYTES) out_of_memory();
  return __real_arena_alloc(arena, count, size);
}

void* __wrap_arena_alloc_unset(Arena* arena, size_t count, size_t size) {
  return __wrap_arena_alloc(arena, count, size);
}

// An input must give the same result on any machine, so no file outside its folder is read.
bool __wrap_file_read(Arena* arena, const char* path, Bytes* bytes, Error* error) {
  const char* canonical = path_canonical(arena, path);
  const bool is_outside = canonical && strncmp(canonical, folder, strlen(folder)) != 0;
  return __real_file_read(arena, is_outside ? "" : path, bytes, error);
}

static int remove_inner(const char* path, const struct stat* status, int type, struct FTW* walk) {
  (void)status, (void)type;
  return walk->level ? remove(path) : 0;
}

static void remove_folder(void) {
  (void)rmdir(folder);
}

// The folder is made in the current one.
static void enter_folder(void) {
  if (!folder) {
    char name[] = "files-XXXXXX";
    folder = mkdtemp(name) ? realpath(name, NULL) : NULL;
    expect(folder && atexit(remove_folder) == 0, "a folder to work in");
  }
  expect(chdir(folder) == 0, "a folder to work in");
}

typedef struct {
  Arena arena;
  Bytes input;
} Run;

static void unpack_and_read(void* context) {
  Run* run = context;
  const Bundle files = bundle_split(&run->arena, run->input);
  for (const BundledFile* file = files.items; file != files.items + files.count; file++) {
    if (folder_create(NULL, path_beside(&run->arena, file->path, "."), NULL, &(Error){0}))
      (void)file_create(file->path, file->content.data, file->content.size);
  }
  if (files.count) fuzz_read(&run->arena, files);
}

int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  Run run = {.input = {(const char*)data, size}};
  enter_folder();
  (void)guarded(unpack_and_read, &run);
  arena_release(&run.arena);
  expect(nftw(".", remove_inner, 8, FTW_DEPTH | FTW_PHYS) == 0 && chdir("..") == 0, "no file left");
  return 0;
}

// Changes the content of one file, and keeps the paths. Text is chosen more often than the images
// beside it, which have a target of their own.
size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  Arena arena = {0};
  Random random = {seed};
  const Bundle files = bundle_split(&arena, (Bytes){(const char*)data, size});
  Bytes chosen = {(const char*)data, size};
  for (int draw = 0; files.count && draw < 4 && (!draw || memchr(chosen.data, 0, chosen.size));
       draw++) {
    chosen = files.items[random_below(&random, files.count)].content;
  }
  const size_t start = (size_t)(chosen.data - (const char*)data), rest = size - start - chosen.size;
  if (start + rest < most && size <= most) {
    const char* after = COPY(&arena, char, chosen.data + chosen.size, rest);
    const size_t changed = LLVMFuzzerMutate(data + start, chosen.size, most - start - rest);
    memcpy(data + start + changed, after, rest);
    size = start + changed + rest;
  }
  arena_release(&arena);
  return size < most ? size : most;
}
// NOLINTEND(misc-use-internal-linkage)
