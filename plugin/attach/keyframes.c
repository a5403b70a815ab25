#include "attach/keyframes.h"

#include <string.h>

#include "simulator/convert.h"

typedef struct {
  Arena* arena;
  Affine pose;
  KeyTail* tail;
} Walk;

static Affine local_pose(const mjsElement* element, const double position[3], const double quat[4],
                         const mjsOrientation* alternative) {
  const mjsCompiler* compiler = mjs_getCompiler(element);
  double resolved[4];
  mju_copy4(resolved, quat);
  // A faulty orientation is for the compiler to report.
  (void)mjs_resolveOrientation(resolved, compiler->degree, compiler->eulerseq, alternative);
  mju_normalize4(resolved);
  return load_pose(position, resolved);
}

// Of a child of the world, through the frames around it.
static Affine world_pose(const Walk* walk, const mjsBody* body) {
  Affine pose = local_pose(body->element, body->pos, body->quat, &body->alt);
  for (const mjsFrame* f = mjs_getFrame(body->element); f; f = mjs_getFrame(f->element))
    pose = compose(local_pose(f->element, f->pos, f->quat, &f->alt), pose);
  return compose(walk->pose, pose);
}

static void append(Arena* arena, Numbers* numbers, const double* values, int count) {
  for (int i = 0; i < count; i++) PUSH(arena, *numbers, values[i]);
}

static void append_pose(const Walk* walk, const mjsBody* body, Numbers* places, Numbers* turns) {
  double position[3], quat[4];
  store_pose(position, quat, world_pose(walk, body));
  append(walk->arena, places, position, 3);
  append(walk->arena, turns, quat, 4);
}

static bool add_joint(const Walk* walk, const mjsBody* body, const mjsJoint* joint, Error* error) {
  const mjsCompiler* compiler = mjs_getCompiler(joint->element);
  Numbers* qpos = &walk->tail->qpos;
  if (joint->type == mjJNT_FREE) {
    if (joint->align == mjALIGNFREE_AUTO ? compiler->alignfree : joint->align == mjALIGNFREE_TRUE) {
      return FAIL(error, ERROR_INPUT,
                  "the scene's body \"%s\" is aligned with its inertia, so its pose is not known "
                  "before it is compiled; set align=\"false\" on its free joint",
                  mjs_getString(mjs_getName(body->element)));
    }
    append_pose(walk, body, qpos, qpos);
  } else if (joint->type == mjJNT_BALL) {
    append(walk->arena, qpos, (const double[]){1, 0, 0, 0}, 4);
  } else {
    bool in_degrees = joint->type == mjJNT_HINGE && compiler->degree;
    PUSH(walk->arena, *qpos, in_degrees ? radians(joint->ref) : joint->ref);
  }
  return true;
}

static bool add_subtree(const Walk* walk, const mjsBody* body, Error* error) {
  if (body->mocap) append_pose(walk, body, &walk->tail->mpos, &walk->tail->mquat);
  for (mjsElement* e = mjs_firstChild(body, mjOBJ_JOINT, 0); e; e = mjs_nextChild(body, e, 0))
    if (!add_joint(walk, body, mjs_asJoint(e), error)) return false;
  for (mjsElement* e = mjs_firstChild(body, mjOBJ_BODY, 0); e; e = mjs_nextChild(body, e, 0))
    if (!add_subtree(walk, mjs_asBody(e), error)) return false;
  return true;
}

bool keyframes_tail(Arena* arena, const mjSpec* scene, Affine pose, KeyTail* tail, Error* error) {
  *tail = (KeyTail){0};
  return add_subtree(&(Walk){arena, pose, tail}, mjs_findBody(scene, "world"), error);
}

static void overwrite_end(Arena* arena, mjDoubleVec* array, Numbers end) {
  int count;
  const double* padded = mjs_getDouble(array, &count);
  if (end.count == 0 || count < end.count) return;
  double* values = COPY(arena, double, padded, count);
  memcpy(values + (count - end.count), end.items, (size_t)end.count * sizeof *values);
  mjs_setDouble(array, values, count);
}

// Keyframes that the host itself got by attaching are not listed until it is compiled. MuJoCo then
// fills those from the initial state.
void keyframes_extend(Arena* arena, mjSpec* host, const KeyTail* tail) {
  for (mjsElement* e = mjs_firstElement(host, mjOBJ_KEY); e; e = mjs_nextElement(host, e)) {
    mjsKey* key = mjs_asKey(e);
    overwrite_end(arena, key->qpos, tail->qpos);
    overwrite_end(arena, key->mpos, tail->mpos);
    overwrite_end(arena, key->mquat, tail->mquat);
  }
}
