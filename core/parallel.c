#include "core/parallel.h"

#include <omp.h>

typedef struct {
  Task task;
  void* context;
  int index;
  Arena scratch;
} Job;

static void run_job(void* context) {
  Job* job = context;
  job->task(job->context, job->index, &job->scratch);
}

void parallel_for(int threads, int count, Task task, void* context) {
  int failures = 0;

#pragma omp parallel for num_threads(threads > 0 ? threads : omp_get_max_threads()) \
    schedule(dynamic) reduction(+ : failures) if (count > 1)
  for (int i = 0; i < count; i++) {
    Job job = {.task = task, .context = context, .index = i};
    failures += !guarded(run_job, &job);
    arena_release(&job.scratch);
  }
  if (failures) out_of_memory();
}
