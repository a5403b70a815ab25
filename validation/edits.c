#include "validation/edits.h"

#include <stdlib.h>
#include <string.h>

#include "core/text.h"
#include "simulator/convert.h"
#include "validation/tested_model.h"

// The name of the keyframe that KEY_QPOS adds.
static const char kNewKey[] = "at_rest";

// Where mjModel keeps an attribute: a field of its options if `width` is 0, and otherwise a table.
typedef struct {
  const char *element, *attribute;
  mjtObj type;
  size_t offset, rows;  // of the field and of the table's length; 0 if it is set in another way
  int width;
  bool is_whole;
  const char* const* keywords;  // by value
} Storage;

static const char* const kIntegrators[] = {"Euler", "RK4", "implicit", "implicitfast", NULL};
static const char* const kCones[] = {"pyramidal", "elliptic", NULL};
static const char* const kSolvers[] = {"PGS", "CG", "Newton", NULL};
static const char* const kTypes[] = {"plane",     "hfield",   "sphere", "capsule",
                                     "ellipsoid", "cylinder", "box",    NULL};

#define OPTION(field) "option", #field, mjOBJ_UNKNOWN, offsetof(mjModel, opt.field), 0, 0
#define TABLE(element, attribute, type, table, rows, width) \
  element, attribute, type, offsetof(mjModel, table), offsetof(mjModel, rows), width
#define GEOM(field, width) TABLE("geom", #field, mjOBJ_GEOM, geom_##field, ngeom, width)
#define PAIR(field, width) TABLE("pair", #field, mjOBJ_PAIR, pair_##field, npair, width)

static const Storage kStorage[] = {
    [OPTION_TIMESTEP] = {OPTION(timestep), .is_whole = false},
    [OPTION_INTEGRATOR] = {OPTION(integrator), true, kIntegrators},
    [OPTION_CONE] = {OPTION(cone), true, kCones},
    [OPTION_IMPRATIO] = {OPTION(impratio), .is_whole = false},
    [OPTION_NOSLIP] = {OPTION(noslip_iterations), .is_whole = true},
    [OPTION_SOLVER] = {OPTION(solver), true, kSolvers},
    [OPTION_ITERATIONS] = {OPTION(iterations), .is_whole = true},
    [OPTION_LS_ITERATIONS] = {OPTION(ls_iterations), .is_whole = true},
    [OPTION_TOLERANCE] = {OPTION(tolerance), .is_whole = false},
    [FLAG_ENABLE] = {.element = "flag"},
    [FLAG_OVERRIDE] = {.element = "flag", .attribute = "override"},
    [SIZE_MEMORY] = {.element = "size", .attribute = "memory"},
    [GEOM_TYPE] = {GEOM(type, 1), true, kTypes},
    [GEOM_SIZE] = {GEOM(size, 3), .is_whole = false},
    [GEOM_POS] = {GEOM(pos, 3), .is_whole = false},
    [GEOM_CONTYPE] = {GEOM(contype, 1), .is_whole = true},
    [GEOM_CONAFFINITY] = {GEOM(conaffinity, 1), .is_whole = true},
    [GEOM_CONDIM] = {GEOM(condim, 1), .is_whole = true},
    [GEOM_FRICTION] = {GEOM(friction, 3), .is_whole = false},
    [GEOM_SOLREF] = {GEOM(solref, mjNREF), .is_whole = false},
    [GEOM_SOLIMP] = {GEOM(solimp, mjNIMP), .is_whole = false},
    [GEOM_MARGIN] = {GEOM(margin, 1), .is_whole = false},
    [PAIR_CONDIM] = {TABLE("pair", "condim", mjOBJ_PAIR, pair_dim, npair, 1), .is_whole = true},
    [PAIR_FRICTION] = {PAIR(friction, 5), .is_whole = false},
    [PAIR_SOLREF] = {PAIR(solref, mjNREF), .is_whole = false},
    [PAIR_SOLIMP] = {PAIR(solimp, mjNIMP), .is_whole = false},
    [PAIR_MARGIN] = {PAIR(margin, 1), .is_whole = false},
    [EXCLUDE_REMOVE] = {.element = "exclude", .type = mjOBJ_EXCLUDE},
    [EQUALITY_SOLREF] = {TABLE("equality", "solref", mjOBJ_EQUALITY, eq_solref, neq, mjNREF),
                         .is_whole = false},
    [EQUALITY_SOLIMP] = {TABLE("equality", "solimp", mjOBJ_EQUALITY, eq_solimp, neq, mjNIMP),
                         .is_whole = false},
    [TENDON_SOLREF] = {TABLE("tendon", "solreflimit", mjOBJ_TENDON, tendon_solref_lim, ntendon,
                             mjNREF),
                       .is_whole = false},
    [TENDON_SOLIMP] = {TABLE("tendon", "solimplimit", mjOBJ_TENDON, tendon_solimp_lim, ntendon,
                             mjNIMP),
                       .is_whole = false},
    [JOINT_DAMPING] = {.element = "joint", .attribute = "damping", .type = mjOBJ_JOINT},
    [BODY_POS] = {TABLE("body", "pos", mjOBJ_BODY, body_pos, nbody, 3), .is_whole = false},
    [BODY_QUAT] = {TABLE("body", "quat", mjOBJ_BODY, body_quat, nbody, 4), .is_whole = false},
    [INERTIAL_POS] = {TABLE("inertial", "pos", mjOBJ_BODY, body_ipos, nbody, 3), .is_whole = false},
    [KEY_QPOS] = {.element = "key", .attribute = "qpos", .type = mjOBJ_KEY},
    [KEY_QVEL] = {.element = "key", .attribute = "qvel", .type = mjOBJ_KEY},
    [VALIDATE_KEYFRAME] = {.element = "validate", .attribute = "keyframe"},
    [VALIDATE_SUBSTEPS] = {.element = "validate", .attribute = "substeps"},
    [VALIDATE_SECONDS] = {.element = "validate", .attribute = "seconds"},
};

// The flags that FLAG_ENABLE may name, by their bit.
static const char* flag_name(int bit) {
  switch (bit) {
    case mjDSBL_CONSTRAINT:
      return "constraint";
    case mjDSBL_CONTACT:
      return "contact";
    case mjDSBL_EQUALITY:
      return "equality";
    case mjDSBL_LIMIT:
      return "limit";
    case mjDSBL_REFSAFE:
      return "refsafe";
    case mjDSBL_NATIVECCD:
      return "nativeccd";
    default:
      return "multiccd";
  }
}

const char* numbers_text(Arena* arena, const mjtNum* numbers, int count) {
  Text text = {.arena = arena};
  for (int i = 0; i < count; i++)
    text_format(&text, "%s%.8g", i ? " " : "", round(numbers[i] * 1e8) / 1e8 + 0.0);
  return text.data;
}

// As in MJCF, a short list leaves the later numbers as they are.
static void read_numbers(const char* text, mjtNum* numbers, int most) {
  char* end;
  for (int i = 0; i < most && *text; i++, text = end) numbers[i] = strtod(text, &end);
}

static int read_whole(const Storage* storage, const char* text) {
  for (int i = 0; storage->keywords && storage->keywords[i]; i++)
    if (strcmp(storage->keywords[i], text) == 0) return i;
  return (int)strtol(text, NULL, 10);
}

// A table is copied before its first change; `shared` is the model that has the originals.
static void store(Arena* arena, Edit edit, const mjModel* shared, mjModel* model) {
  const Storage* storage = &kStorage[edit.attribute];
  const size_t size = storage->is_whole ? sizeof(int) : sizeof(mjtNum);
  void* place = (char*)model + storage->offset;
  if (storage->width > 0) {
    void** table = place;
    const mjtSize rows = *(const mjtSize*)((const char*)model + storage->rows);
    if (*table == *(void* const*)((const char*)shared + storage->offset))
      *table = arena_copy(arena, *table, (size_t)rows * storage->width, size);
    place = (char*)*table + (size_t)edit.id * storage->width * size;
  }
  if (storage->is_whole) {
    *(int*)place = read_whole(storage, edit.value);
  } else {
    read_numbers(edit.value, place, imax(storage->width, 1));
  }
}

// Brings up to date what MuJoCo's compiler derives from a geom. Its body loses its tree of bounding
// boxes, which only saves time.
static void derive_geom(Arena* arena, Edit edit, mjModel* model) {
  const int geom = edit.id, body = model->geom_bodyid[geom];
  if (edit.attribute == GEOM_SIZE) {
    const mjtNum* size = ROW(model->geom_size, geom, 3);
    mjtNum* bounds = OWN_ROW(arena, model->geom_aabb, model->ngeom, geom, 6);
    mju_zero3(bounds);
    mju_copy3(bounds + 3, size);
    *OWN_ROW(arena, model->geom_rbound, model->ngeom, geom, 1) = mju_norm3(size);
    *OWN_ROW(arena, model->geom_sameframe, model->ngeom, geom, 1) = mjSAMEFRAME_NONE;
  }
  *OWN_ROW(arena, model->body_bvhadr, model->nbody, body, 1) = -1;
  *OWN_ROW(arena, model->body_contype, model->nbody, body, 1) |= model->geom_contype[geom];
  *OWN_ROW(arena, model->body_conaffinity, model->nbody, body, 1) |= model->geom_conaffinity[geom];
}

static void derive_body(Arena* arena, Edit edit, mjModel* model) {
  const int body = edit.id;
  if (edit.attribute == INERTIAL_POS) {
    // Its tree of bounding boxes, and geoms and sites that share it, are in the inertial frame.
    *OWN_ROW(arena, model->body_sameframe, model->nbody, body, 1) = mjSAMEFRAME_NONE;
    *OWN_ROW(arena, model->body_bvhadr, model->nbody, body, 1) = -1;
    model->geom_sameframe = NEW(arena, mjtByte, model->ngeom);
    model->site_sameframe = NEW(arena, mjtByte, model->nsite);
    return;
  }
  const int first = model->jnt_qposadr[model->body_jntadr[body]];
  mjtNum* qpos = OWN_ROW(arena, model->qpos0, model->nq, first, 1);
  mju_copy3(qpos, ROW(model->body_pos, body, 3));
  mju_copy4(qpos + 3, ROW(model->body_quat, body, 4));
  mju_normalize4(qpos + 3);
}

static void apply(Arena* arena, Edit edit, const mjModel* shared, Subject* subject) {
  mjModel* model = &subject->model;
  ValidateOptions* options = &subject->options;
  if (kStorage[edit.attribute].offset) store(arena, edit, shared, model);
  switch (edit.attribute) {
    case FLAG_ENABLE:
      model->opt.disableflags &= ~edit.id;
      break;
    case FLAG_OVERRIDE:
      model->opt.enableflags &= ~mjENBL_OVERRIDE;
      break;
    case SIZE_MEMORY:
      model->narena = strtoll(edit.value, NULL, 10) << 20;
      break;
    case GEOM_SIZE:
    case GEOM_CONTYPE:
    case GEOM_CONAFFINITY:
      derive_geom(arena, edit, model);
      break;
    case EXCLUDE_REMOVE:
      // They must stay in order, so it becomes a copy of the one before, or of none.
      *OWN_ROW(arena, model->exclude_signature, model->nexclude, edit.id, 1) =
          edit.id > 0 ? shared->exclude_signature[edit.id - 1] : 0;
      break;
    case JOINT_DAMPING:
      mju_fill(OWN_ROW(arena, model->dof_damping, model->nv, model->jnt_dofadr[edit.id], 1),
               strtod(edit.value, NULL), 6);
      break;
    case BODY_POS:
    case BODY_QUAT:
    case INERTIAL_POS:
      derive_body(arena, edit, model);
      break;
    case KEY_QPOS: {
      mjtNum* qpos = NEW(arena, mjtNum, model->nq);
      read_numbers(edit.value, qpos, (int)model->nq);
      options->qpos = qpos;
      break;
    }
    case KEY_QVEL:
      read_numbers(edit.value, OWN_ROW(arena, model->key_qvel, model->nkey, edit.id, model->nv),
                   (int)model->nv);
      break;
    case VALIDATE_KEYFRAME:
      options->keyframe = edit.value;
      options->qpos = NULL;
      break;
    case VALIDATE_SUBSTEPS:
      options->substeps = (int)strtol(edit.value, NULL, 10);
      break;
    case VALIDATE_SECONDS:
      options->seconds = strtod(edit.value, NULL);
      break;
    default:
      break;
  }
}

void edits_apply(Arena* arena, Edits edits, Subject* subject) {
  const mjModel shared = subject->model;
  for (int i = 0; i < edits.count; i++) apply(arena, edits.items[i], &shared, subject);
}

EditPlace edit_place(const mjModel* model, Edit edit) {
  const Storage* storage = &kStorage[edit.attribute];
  EditPlace place = {.element = storage->element, .attribute = storage->attribute, .id = -1};
  if (edit.attribute == FLAG_ENABLE) place.attribute = flag_name(edit.id);
  if (storage->type == mjOBJ_UNKNOWN) return place;
  place.id = edit.id;
  place.name = edit.id < 0 ? kNewKey : mj_id2name(model, storage->type, edit.id);
  if (storage->type == mjOBJ_GEOM)
    place.body = mj_id2name(model, mjOBJ_BODY, model->geom_bodyid[edit.id]);
  return place;
}
