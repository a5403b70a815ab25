#include "pipeline/run.h"

#include <string.h>

// MuJoCo tests the scene under the solver's tilt divided by this, so that the solver has a reserve.
static const double kTiltReserve = 1.5;
void run_warn(void* context, const char* message) {
  Pipeline* run = context;
  for (int i = 0; i < run->warnings.count; i++)  // a stage may run more than once
    if (strcmp(run->warnings.items[i], message) == 0) return;
  const char* copy = arena_format(run->warning_arena, "%s", message);
  PUSH(run->warning_arena, run->warnings, copy);
  run->options->warning(run->options->user, message);
}

ContactProfile run_contact_profile(const Pipeline* run) {
  const bool on_hosts_table = !run->options->support;
  const ContactProfile profile = run->options->contacts == ATREST_CONTACTS_SOFT
                                     ? contact_profile_soft(on_hosts_table)
                                     : contact_profile_mujoco(on_hosts_table);
  return run->options->shapes == ATREST_SHAPES_LIGHT ? contact_profile_light(profile) : profile;
}

TrialOptions run_trial_options(const Pipeline* run) {
  return (TrialOptions){.profile = run_contact_profile(run),
                        .host = run->job->host,
                        .tilt = run->options->tilt / kTiltReserve,
                        .is_from_flags = run->frames.is_from_flags,
                        .threads = run->options->threads,
                        .progress = run->progress};
}
