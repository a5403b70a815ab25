#include "core/parallel.h"

#include <locale.h>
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
  // Tasks may print numbers, so they run in the caller's locale and not in the process's.
  locale_t locale = uselocale((locale_t)0);

#pragma omp parallel for num_threads(threads > 0 ? threads : omp_get_max_threads()) \
    schedule(dynamic) reduction(+ : failures) if (count > 1)
  for (int i = 0; i < count; i++) {
    Job job = {.task = task, .context = context, .index = i};
    locale_t own = uselocale(locale);
    failures += !guarded(run_job, &job);
    uselocale(own);
    arena_release(&job.scratch);
  }
  if (failures) out_of_memory();
}
