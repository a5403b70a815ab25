// Memory with one owner: everything taken from an arena is released together.
#ifndef ATREST_CORE_ARENA_H_
#define ATREST_CORE_ARENA_H_

#include <stdbool.h>
#include <stddef.h>

typedef struct ArenaBlock ArenaBlock;

/// Starts as `{0}`. One thread at a time may use an arena.
typedef struct {
  ArenaBlock* last;
} Arena;

/// Zeroed memory for `count` items. Never NULL: without memory it unwinds to the nearest `guarded`.
void* arena_alloc(Arena* arena, size_t count, size_t size) __attribute__((returns_nonnull));
/// The same, but not zeroed.
void* arena_alloc_unset(Arena* arena, size_t count, size_t size) __attribute__((returns_nonnull));
void* arena_copy(Arena* arena, const void* source, size_t count, size_t size)
    __attribute__((returns_nonnull));
char* arena_format(Arena* arena, const char* format, ...)
    __attribute__((format(printf, 2, 3), returns_nonnull));

/// Calls `release(object)` when the arena is released: for files and other libraries' objects.
void arena_defer(Arena* arena, void (*release)(void*), void* object);

/// A new arena that is released with `parent`, for memory with a shorter life or another thread.
Arena* arena_child(Arena* parent);

/// Releases what was taken since `mark`, an earlier copy of `*arena`, newest first.
void arena_rewind(Arena* arena, Arena mark);
void arena_release(Arena* arena);

/// Runs `work(context)`; false if memory ran out inside it. The arenas that it uses must outlive
/// it, so that the caller can release them. Every entry point of the library is guarded.
bool guarded(void (*work)(void*), void* context);

/// Unwinds to the nearest `guarded`, as when another library reports that it has no memory.
_Noreturn void out_of_memory(void);

/// `items` with room for one more after `count`; see PUSH.
void* arena_grow(Arena* arena, void* items, int count, int* capacity, size_t size)
    __attribute__((returns_nonnull));

#define NEW(arena, type, count) ((type*)arena_alloc(arena, (size_t)(count), sizeof(type)))
#define NEW_UNSET(arena, type, count) \
  ((type*)arena_alloc_unset(arena, (size_t)(count), sizeof(type)))
#define COPY(arena, type, source, count) \
  ((type*)arena_copy(arena, source, (size_t)(count), sizeof(type)))

/// A growing array, which starts as `{0}`.
#define LIST(type) \
  struct {         \
    type* items;   \
    int count;     \
    int capacity;  \
  }

/// Appends a value to a LIST.
#define PUSH(arena, list, ...)                                                                 \
  ((list).items =                                                                              \
       arena_grow(arena, (list).items, (list).count, &(list).capacity, sizeof(*(list).items)), \
   (list).items[(list).count] = (__VA_ARGS__), (void)(list).count++)

#endif  // ATREST_CORE_ARENA_H_
