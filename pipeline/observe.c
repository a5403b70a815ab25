#include "pipeline/observe.h"

#include "pipeline/host/hand_eye.h"
#include "pipeline/host/own_points.h"
#include "pipeline/see_through.h"
#include "report/report.h"

// The turn of a camera that a usual hand-eye calibration may leave.
static const double kUsualTurn = 1 * M_PI / 180;
// A support that is farther off level than this is a slope, and no error of calibration.
static const double kMostTilt = 6 * M_PI / 180;
// A correction below this angle and this many metres is the depth's noise, and gets no warning.
static const double kNotableTilt = 0.1 * M_PI / 180, kNotableLift = 5e-4;
// A map that differs by less than this from the identity, in radians and in metres, is the
// identity.
static const double kSameFrame = 1e-9;

// One run of perception. Its warnings wait, since another run may replace it.
typedef struct {
  Frames frames;
  bool has_ignored;  // some of the host's points were taken out
  Observation observation;
  bool keeps_world;  // the model's frame was the cameras' world, before the correction
  Correction correction;
  Arena* warning_arena;
  TextList warnings;
} Pass;

static void note(void* context, const char* message) {
  Pass* pass = context;
  PUSH(pass->warning_arena, pass->warnings, arena_format(pass->warning_arena, "%s", message));
}

static bool is_identity(Affine map) {
  return norm(map.offset) + distance(map.linear.x, unit_axis(0)) +
             distance(map.linear.z, unit_axis(2)) <
         kSameFrame;
}

// Without a calibration, the host's points stay in.
static bool run_pass(Arena* arena, const Frames* frames, ObserveOptions options,
                     const Calibration* calibration, Pass* pass, Error* error) {
  *pass = (Pass){.frames = *frames, .warning_arena = arena_child(arena)};
  PerceptionOptions perception = options.perception;
  perception.warn = note;
  perception.user = pass;
  pass->has_ignored = calibration && ignore_own_points(arena, options.host, *calibration,
                                                       perception.threads, &pass->frames);
  if (!perceive(arena, &pass->frames, perception, &pass->observation, error)) return false;
  pass->keeps_world = frames->has_world && is_identity(pass->observation.world_to_model);
  // By giving gravity, the user says that the scene's own support slopes as it is seen to.
  const double most_tilt =
      frames->has_gravity && !options.on_hosts_table ? kNotableTilt : kMostTilt;
  if (options.host || options.on_hosts_table)
    pass->correction =
        hand_eye_find(arena, options.host, &pass->observation, &pass->frames.background, most_tilt);
  return true;
}

// The first run supposes that the cameras' world is the robot's, and is well calibrated. If it
// finds otherwise, the host's points were sought in the wrong place, so a second run follows.
static bool run_passes(Arena* arena, const Frames* frames, ObserveOptions options, Pass* pass,
                       Error* error) {
  const Host* host = options.host;
  if (!host || !frames->has_world) return run_pass(arena, frames, options, NULL, pass, error);
  if (!run_pass(arena, frames, options, &(Calibration){host->pose, kUsualTurn}, pass, error))
    return false;
  if (!pass->keeps_world)
    return !pass->has_ignored || run_pass(arena, frames, options, NULL, pass, error);
  const Correction found = pass->correction;
  if (!found.is_found || found.tilt <= kUsualTurn) return true;
  const Calibration corrected = {compose(host->pose, found.motion), found.tilt};
  return run_pass(arena, frames, options, &corrected, pass, error);
}

static void note_correction(Pass* pass, ObserveOptions options) {
  Arena* arena = pass->warning_arena;
  const Correction found = pass->correction;
  const double degrees = found.tilt / radians(1);
  if (options.host && pass->frames.has_world && !pass->keeps_world) {
    note(pass,
         "the cameras' world is not z-up, so it is not taken for the host's frame: the scene is "
         "turned upright, and the host's own points stay in it");
  }
  if (!found.is_found && options.host && options.on_hosts_table) {
    note(pass,
         arena_format(arena,
                      "the host has no level face near the support, which is %.1f° off level; "
                      "check the cameras' poses and the host's pose",
                      degrees));
  }
  if (!found.is_found || (found.tilt < kNotableTilt && fabs(found.lift) < kNotableLift)) return;
  const char* place =
      options.host ? arena_format(arena, " and %.1f mm %s the host's table",
                                  1000 * fabs(found.lift), found.lift > 0 ? "below" : "above")
                   : "";
  note(pass,
       arena_format(
           arena,
           "the support was seen %.1f° off level%s, which is likely %s; the scene "
           "is moved so that it lies on %s, as \"world_to_model\" in the report tells",
           degrees, place,
           pass->keeps_world ? "a hand-eye error" : "an error in the gravity or in the host's pose",
           options.host ? "that table" : "a level table"));
}

bool observe(Arena* arena, Frames* frames, ObserveOptions options, Observation* observation,
             Error* error) {
  Pass* pass = NEW(arena, Pass, 1);  // the observation may point into its frames
  const bool is_seen = run_passes(arena, frames, options, pass, error);
  if (is_seen) {
    const TextList clear = drop_depth_seen_through(arena, &pass->observation);
    for (int i = 0; i < clear.count; i++) note(pass, clear.items[i]);
    note_correction(pass, options);
    if (pass->correction.is_found)
      hand_eye_apply(arena, pass->correction.motion, &pass->observation);
    *frames = pass->frames;
    *observation = pass->observation;
  }
  for (int i = 0; i < pass->warnings.count; i++)
    options.perception.warn(options.perception.user, pass->warnings.items[i]);
  return is_seen;
}
