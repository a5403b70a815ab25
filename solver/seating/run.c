#include "solver/seating/run.h"

#include "core/parallel.h"
#include "solver/tuning.h"

double* same_reach(const Run* run, double reach) {
  double* all = NEW(run->scratch, double, run->scene->body_count);
  for (int b = 0; b < run->scene->body_count; b++) all[b] = reach;
  return all;
}

void update_pairs(const Run* run, const double* reach) {
  Seating* s = run->seating;
  Arena* fresh = s->memory[1];
  arena_release(fresh);
  s->pairs = pairs_find_around(fresh, run->scene, reach, s->pairs, run->is_involved);
  s->sites = (Sites){0};
  s->memory[1] = s->memory[0];
  s->memory[0] = fresh;
}

static void weigh_body(void* context, int b, Arena* scratch) {
  if (is_movable(context, b)) body_weigh(&((Scene*)context)->bodies[b], scratch);
}

void weigh_all(const Run* run) {
  parallel_for(run->scene->options.threads, run->scene->body_count, weigh_body, run->scene);
}

double find_forces(const Run* run, ForceOptions options) {
  Seating* s = run->seating;
  options.rounds = s->rounds;
  options.avoids_wall_friction = s->avoids_wall_friction;
  if (!options.wanted) options.wanted = run->is_involved;
  force_step(run->scratch, run->scene, s->pairs, s->sites, options, s->residuals);
  double worst = 0;
  for (int b = 0; b < run->scene->body_count; b++)
    worst = greater(worst, s->is_unsupportable[b] || !is_involved(run, b) ? 0 : s->residuals[b]);
  return worst;
}

double mend_forces(const Run* run, ForceOptions options, double residual) {
  bool* wanted = NEW(run->scratch, bool, run->scene->body_count);
  for (int b = 0; b < run->scene->body_count; b++) {
    wanted[b] = is_involved(run, b) && !run->seating->is_unsupportable[b] &&
                run->seating->residuals[b] >= residual;
  }
  options.wanted = wanted;
  return find_forces(run, options);
}

void test_closed_sites(const Run* run, bool moves_densities) {
  Seating* s = run->seating;
  const double* reach = same_reach(run, kWidestContact * run->units.clearance);
  update_pairs(run, reach);
  s->sites = sites_find(s->memory[0], run->scene, s->pairs, reach);
  const ForceOptions options = {.tilt = run->tilt, .regularizer = kLeastRegularizer};
  ForceOptions shifting = options;
  shifting.moves_densities = true;
  double worst = find_forces(run, options);
  for (int pass = 0; pass < 2 && moves_densities && worst >= kSeatedResidual; pass++) {
    mend_forces(run, shifting, kSeatedResidual);
    worst = find_forces(run, options);
  }
}

void sparsify_sites(const Run* run) {
  Seating* s = run->seating;
  for (int pass = 0; pass < kSparsityPasses; pass++) {
    find_forces(run, (ForceOptions){.tilt = run->tilt,
                                    .regularizer = kLeastRegularizer / 10,
                                    .sparsity = kSparsityCost});
  }
  for (int b = 0; b < run->scene->object_count; b++) {
    if (!is_involved(run, b)) continue;
    s->tilted_residuals[b] = s->residuals[b];
    s->has_new_forces[b] = true;
  }
  int kept = 0;
  for (int i = 0; i < s->sites.count; i++)
    if (s->sites.items[i].load > kLeastKeptLoad) s->sites.items[kept++] = s->sites.items[i];
  s->sites.count = kept;
  find_forces(run, (ForceOptions){.regularizer = kLeastRegularizer / 10});
}
