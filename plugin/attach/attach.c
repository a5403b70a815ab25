#include "attach/attach.h"

#include "attach/keyframes.h"
#include "simulator/convert.h"
#include "simulator/simulator.h"

// Lets a rotation through that was written with four digits.
static const double kRigidTolerance = 1e-3;

static const mjtObj kNamedTypes[] = {
    mjOBJ_BODY,    mjOBJ_JOINT,   mjOBJ_GEOM,     mjOBJ_SITE,   mjOBJ_CAMERA,   mjOBJ_LIGHT,
    mjOBJ_FLEX,    mjOBJ_MESH,    mjOBJ_SKIN,     mjOBJ_HFIELD, mjOBJ_TEXTURE,  mjOBJ_MATERIAL,
    mjOBJ_PAIR,    mjOBJ_EXCLUDE, mjOBJ_EQUALITY, mjOBJ_TENDON, mjOBJ_ACTUATOR, mjOBJ_SENSOR,
    mjOBJ_NUMERIC, mjOBJ_TEXT,    mjOBJ_TUPLE,    mjOBJ_KEY};

typedef struct {
  Arena* arena;
  mjSpec* host;
  const mjSpec* scene;
  const char* prefix;
  Affine pose;
  Error* error;
  bool succeeded;
} Attaching;

static bool is_rigid(Affine pose) {
  Mat3 excess =
      mat_add(mat_mul(transpose(pose.linear), pose.linear), mat_scale(mat_identity(), -1));
  return norm(excess.x) + norm(excess.y) + norm(excess.z) <= kRigidTolerance &&
         determinant(pose.linear) > 0 && isfinite(norm2(pose.offset));
}

// MuJoCo would find a repeated name only after it has changed the host.
static bool check_names(const Attaching* job) {
  const mjsElement* world = mjs_findBody(job->scene, "world")->element;
  for (size_t t = 0; t < sizeof kNamedTypes / sizeof *kNamedTypes; t++) {
    mjtObj type = kNamedTypes[t];
    for (mjsElement* e = mjs_firstElement(job->scene, type); e;
         e = mjs_nextElement(job->scene, e)) {
      const char* own = mjs_getString(mjs_getName(e));
      const char* name = arena_format(job->arena, "%s%s", job->prefix, own);
      if (e == world || !*own || !mjs_findElement(job->host, type, name)) continue;
      return FAIL(job->error, ERROR_INPUT,
                  "the host already has a %s \"%s\"; attach the scene with another prefix",
                  mju_type2Str(type), name);
    }
  }
  return true;
}

// A host that sizes its arena in the old ways may not give `memory` as well.
static mjtSize joint_memory(const mjSpec* host, const mjSpec* scene) {
  if (scene->memory < 0 || host->njmax >= 0 || host->nstack >= 0) return host->memory;
  return scene->memory + (host->memory > 0 ? host->memory : 0);
}

// MuJoCo warns of, or refuses, each setting in which the two differ.
static void yield_settings(mjSpec* scene, const mjSpec* host) {
  scene->memory = host->memory;
  scene->visual = host->visual;
  if (host->compiler.conflict == mjCONFLICT_MERGE) return;
  scene->option = host->option;
  scene->authored = host->authored;
}

static void attach(void* context) {
  Attaching* job = context;
  mjSpec* host = job->host;
  KeyTail tail;
  if (!check_names(job) || !keyframes_tail(job->arena, job->scene, job->pose, &tail, job->error))
    return;
  // MuJoCo counts references, so the copy lasts as long as the host needs it.
  mjSpec* copy = own_spec(job->arena, mj_copySpec(job->scene));
  if (!copy) out_of_memory();
  yield_settings(copy, host);
  // A second class named "main" would be saved as XML that does not load.
  if (!*job->prefix) mjs_setName(mjs_getSpecDefault(copy)->element, "atrest_main");

  mjsFrame* frame = mjs_addFrame(mjs_findBody(host, "world"), NULL);
  store_pose(frame->pos, frame->quat, job->pose);
  if (!mjs_attach(frame->element, copy->element, job->prefix, "")) {
    error_set(job->error, ERROR_INPUT, "MuJoCo cannot attach the scene: %s", mjs_getError(host));
    return;
  }
  keyframes_extend(job->arena, host, &tail);
  host->memory = joint_memory(host, job->scene);
  const mjVisual* visual = &job->scene->visual;
  host->visual.global.offwidth = imax(host->visual.global.offwidth, visual->global.offwidth);
  host->visual.global.offheight = imax(host->visual.global.offheight, visual->global.offheight);
  job->succeeded = true;
}

bool attach_scene(Arena* arena, mjSpec* host, const mjSpec* scene, const char* prefix, Affine pose,
                  Error* error) {
  if (!is_rigid(pose)) {
    return FAIL(error, ERROR_INPUT,
                "the scene's pose scales, shears or mirrors it, or is not finite; give a rotation "
                "and a translation");
  }
  pose.linear = nearest_rotation(pose.linear);
  Attaching job = {arena, host, scene, prefix ? prefix : "", pose, error, false};
  return simulator_call(attach, &job, error) && job.succeeded;
}
