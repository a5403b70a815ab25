#include "plugin/margin.h"

#include "core/parallel.h"

enum { WAYS = 4 };

// In this many seconds, what slips or tips goes farther than this many metres.
static const double kProbeSeconds = 0.5, kProbeDrift = 0.5e-3;

typedef struct {
  Arena* arena;
  const mjModel* model;
  Vec3 tilt;
  Settled settled;
  Error error;
  bool finished;
} Way;

static void run_way(void* context, int index, Arena* scratch) {
  (void)scratch;
  Way* way = (Way*)context + index;
  SettleOptions options = settle_default_options();
  options.seconds = options.most_seconds = kProbeSeconds;
  options.tilt = way->tilt;
  way->finished = settle_run(way->arena, way->model, options, &way->settled, &way->error);
}

bool margin_probe(Arena* arena, const mjModel* model, double tilt, int threads, bool* shaky,
                  Error* error) {
  Way* ways = NEW(arena, Way, WAYS);
  for (int w = 0; w < WAYS; w++)
    ways[w] = (Way){.arena = arena_child(arena),
                    .model = model,
                    .tilt = scale(unit_axis(w % 2), w < 2 ? tilt : -tilt)};
  parallel_for(threads, WAYS, run_way, ways);
  for (const Way* way = ways; way < ways + WAYS; way++) {
    if (!way->finished) {
      *error = way->error;
      return false;
    }
    for (int i = 0; i < way->settled.body_count; i++)
      shaky[way->settled.bodies[i].body] |= way->settled.bodies[i].drift > kProbeDrift;
  }
  return true;
}
