// Threads. Tasks write only to their own results, so the outcome is the same for any thread count.
#ifndef ATREST_CORE_PARALLEL_H_
#define ATREST_CORE_PARALLEL_H_

#include "core/arena.h"

/// `scratch` is released when the task returns.
typedef void (*Task)(void* context, int index, Arena* scratch);

/// Runs `task` for each index below `count`, on `threads` threads; 0 means one per core.
/// It uses fewer if the system starts no more.
void parallel_for(int threads, int count, Task task, void* context);

#endif  // ATREST_CORE_PARALLEL_H_
