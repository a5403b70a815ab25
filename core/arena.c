#include "core/arena.h"

#include <limits.h>
#include <setjmp.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Each allocation is a block of its own, so that sanitizers see its bounds.
struct ArenaBlock {
  ArenaBlock* previous;
  void (*release)(void*);
  void* object;
  alignas(max_align_t) unsigned char data[];
};

static _Thread_local jmp_buf* nearest_guard;

bool guarded(void (*work)(void*), void* context) {
  jmp_buf guard;
  jmp_buf* outer = nearest_guard;
  if (setjmp(guard)) {
    nearest_guard = outer;
    return false;
  }
  nearest_guard = &guard;
  work(context);
  nearest_guard = outer;
  return true;
}

_Noreturn void out_of_memory(void) {
  longjmp(*nearest_guard, 1);
}

static ArenaBlock* add_block(Arena* arena, size_t count, size_t size, bool is_zeroed) {
  if (size && count > (PTRDIFF_MAX - sizeof(ArenaBlock)) / size) return NULL;
  const size_t bytes = sizeof(ArenaBlock) + count * size;
  ArenaBlock* block = is_zeroed ? calloc(1, bytes) : malloc(bytes);
  if (block) {
    block->previous = arena->last;
    block->release = NULL;
    arena->last = block;
  }
  return block;
}

void* arena_alloc(Arena* arena, size_t count, size_t size) {
  ArenaBlock* block = add_block(arena, count, size, true);
  if (!block) out_of_memory();
  return block->data;
}

void* arena_alloc_unset(Arena* arena, size_t count, size_t size) {
  ArenaBlock* block = add_block(arena, count, size, false);
  if (!block) out_of_memory();
  return block->data;
}

void* arena_copy(Arena* arena, const void* source, size_t count, size_t size) {
  void* copy = arena_alloc_unset(arena, count, size);
  if (count) memcpy(copy, source, count * size);
  return copy;
}

char* arena_format(Arena* arena, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  int length = vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  if (length < 0) out_of_memory();
  char* text = NEW(arena, char, (size_t)length + 1);
  va_start(arguments, format);
  (void)vsnprintf(text, (size_t)length + 1, format, arguments);
  va_end(arguments);
  return text;
}

void arena_defer(Arena* arena, void (*release)(void*), void* object) {
  ArenaBlock* block = add_block(arena, 0, 0, false);
  if (!block) {
    release(object);
    out_of_memory();
  }
  block->release = release;
  block->object = object;
}

static void release_child(void* child) {
  arena_release(child);
}

Arena* arena_child(Arena* parent) {
  Arena* child = NEW(parent, Arena, 1);
  arena_defer(parent, release_child, child);
  return child;
}

void arena_rewind(Arena* arena, Arena mark) {
  while (arena->last != mark.last) {
    ArenaBlock* block = arena->last;
    arena->last = block->previous;
    if (block->release) block->release(block->object);
    free(block);
  }
}

void arena_release(Arena* arena) {
  arena_rewind(arena, (Arena){0});
}

void* arena_grow(Arena* arena, void* items, int count, int* capacity, size_t size) {
  if (count < *capacity) return items;
  if (count > INT_MAX / 2) out_of_memory();
  int larger = count < 8 ? 16 : 2 * count;
  void* grown = arena_alloc_unset(arena, (size_t)larger, size);
  if (count) memcpy(grown, items, (size_t)count * size);
  *capacity = larger;
  return grown;
}
