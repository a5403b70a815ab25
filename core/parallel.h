// Threads. Tasks write only to their own results, so the outcome is the same for any thread count.
#ifndef ATREST_CORE_PARALLEL_H_
#define ATREST_CORE_PARALLEL_H_

#include "core/arena.h"

/// `scratch` is released when the task returns.
typedef void (*Task)(void* context, int index, Arena* scratch);

/// Runs `task` for each index below `count`, on `threads` threads; 0 means one per core. It uses
/// fewer if the system starts no more. Tasks start in order, so the costliest should come first.
/// A loop within a task has no more threads than the outer loop may have, and shares them with it.
void parallel_for(int threads, int count, Task task, void* context);

/// Lets the calling thread's loops keep their threads until `arena` is released, which that thread
/// must do. Otherwise each outermost loop starts and joins its own.
void parallel_keep_threads(Arena* arena);

#endif  // ATREST_CORE_PARALLEL_H_
