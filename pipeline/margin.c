#include "pipeline/margin.h"

#include "core/parallel.h"

enum { TILTS = 4 };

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

bool margin_probe(Arena* arena, const mjModel* model, Probe probe, bool* shaky, Error* error) {
  mjModel guest = *model;
  mjOption defaults;
  mj_defaultOption(&defaults);
  guest.opt.cone = defaults.cone;
  guest.opt.impratio = defaults.impratio;
  const int count = TILTS + probe.as_a_guest;
  Way* ways = NEW(arena, Way, count);
  for (int w = 0; w < count; w++) {
    ways[w] = (Way){.arena = arena_child(arena), .model = w < TILTS ? model : &guest};
    if (w < TILTS) ways[w].tilt = scale(unit_axis(w % 2), w < 2 ? probe.tilt : -probe.tilt);
  }
  parallel_for(probe.threads, count, run_way, ways);
  for (const Way* way = ways; way < ways + count; way++) {
    if (!way->finished) {
      *error = way->error;
      return false;
    }
    for (int i = 0; i < way->settled.body_count; i++)
      shaky[way->settled.bodies[i].body] |= way->settled.bodies[i].drift > kProbeDrift;
  }
  return true;
}
