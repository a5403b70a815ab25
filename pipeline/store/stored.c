#include "pipeline/store/stored.h"

#include <string.h>

#include "core/text.h"
#include "geometry/mesh_samples.h"
#include "mjcf_export/files.h"
#include "mjcf_export/model_shapes.h"
#include "mjcf_export/read_model.h"
#include "pipeline/formats.h"
#include "pipeline/result.h"
#include "pipeline/store/memory_file.h"
#include "report/doubts.h"
#include "scene_import/formats/json_file.h"

// Samples of an object's surface, of which those in sight of a camera stand in for its memory.
enum { SURFACE_SAMPLES = 1500 };
// A sample is in sight if it faces the camera by this cosine, and if nothing lies in the way from
// this share of the distance on.
static const double kLeastSight = 0.2, kOwnSurface = 1e-3;
// A map is rigid if its columns are orthonormal to within this.
static const double kRigidTolerance = 1e-5;

static const char* text_in(const json_t* object, const char* key) {
  return json_string_value(json_object_get(object, key));
}

static double number_in(const json_t* object, const char* key) {
  return json_number_value(json_object_get(object, key));
}

static bool read_rigid(const json_t* rows, Affine* map) {
  double numbers[16];
  if (json_flatten(rows, numbers, 16) != 16) return false;
  *map = affine_from_rows(numbers);
  const Mat3 m = map->linear;
  return fabs(norm(m.x) - 1) + fabs(norm(m.y) - 1) + fabs(dot(m.x, m.y)) +
             distance(cross(m.x, m.y), m.z) <
         kRigidTolerance;
}

static int index_of(const Model* model, const char* name) {
  for (int b = 0; b < model->object_count; b++)
    if (texts_match(name, model->bodies[b].name)) return b;
  return -1;
}

static void read_verdict(Arena* arena, const Model* model, const json_t* entry,
                         EarlierObject* object) {
  EstimatedBody* body = &object->body;
  const char* status = text_in(entry, "status");
  const bool is_sound = texts_match(status, "rests") || texts_match(status, "static") ||
                        texts_match(status, "untested");
  body->fault = is_sound ? FAULT_NONE : FAULT_MISFIT;
  body->is_held = json_is_true(json_object_get(entry, "held"));
  body->fit = number_in(entry, "fit");
  body->residual = number_in(entry, "residual");
  body->confidence = (Confidence){.seen_share = number_in(entry, "seen_share"),
                                  .invented_share = clamp(number_in(entry, "invented_share"), 0, 1),
                                  .density_change = greater(1, number_in(entry, "density_change")),
                                  .least_friction = number_in(entry, "least_friction")};
  const json_t *doubts = json_object_get(entry, "doubts"),
               *carriers = json_object_get(entry, "rests_on");
  for (size_t i = 0; i < json_array_size(doubts); i++)
    body->confidence.doubts |= doubt_named(arena, json_string_value(json_array_get(doubts, i)));
  object->carriers = NEW(arena, int, json_array_size(carriers));
  for (size_t i = 0; i < json_array_size(carriers); i++) {
    const int carrier = index_of(model, json_string_value(json_array_get(carriers, i)));
    if (carrier >= 0) object->carriers[object->carrier_count++] = carrier;
  }
}

static Match read_match(const json_t* entry) {
  const json_t* match = json_object_get(entry, "match");
  return (Match){.is_sought = json_is_object(match),
                 .name = text_in(match, "name"),
                 .score = number_in(match, "score"),
                 .runner_up = text_in(match, "runner_up"),
                 .runner_up_score = number_in(match, "runner_up_score"),
                 .is_ambiguous = texts_match(text_in(match, "status"), "ambiguous") &&
                                 text_in(match, "name") && text_in(match, "runner_up")};
}

// The model has the last word, so that a mass or a friction that the user edited there is kept.
static bool read_object(Arena* arena, const Model* model, int index, const json_t* entry,
                        EarlierObject* object) {
  const ModelBody* stored = &model->bodies[index];
  *object = (EarlierObject){.body = {.name = stored->name,
                                     .is_static = stored->is_static,
                                     .friction = stored->friction,
                                     .pose = stored->pose,
                                     .prior_map = affine_identity(),
                                     .mass = stored->mass,
                                     .shape_group = text_in(entry, "shape_group")},
                            .surface = stored->visual.surface.mesh,
                            .mesh_hash = text_in(entry, "mesh_hash"),
                            .is_exact = json_is_true(json_object_get(entry, "exact")),
                            .has_given_mass = json_is_true(json_object_get(entry, "mass_given")),
                            .match = read_match(entry)};
  EstimatedBody* body = &object->body;
  if (!texts_match(text_in(entry, "name"), stored->name) || !object->surface.triangle_count ||
      !model_body_hulls(arena, stored, &body->hulls, &body->hull_count))
    return false;
  body->densities = NEW(arena, double, body->hull_count);
  bool is_sound = json_flatten(json_object_get(entry, "hull_densities"), body->densities,
                               body->hull_count) == body->hull_count;
  for (int h = 0; h < body->hull_count; h++) is_sound &= body->densities[h] > 0;
  read_verdict(arena, model, entry, object);
  return is_sound;
}

// The report has the box around each piece, whose top is its face, and the model has its shape.
static void read_scenery(Arena* arena, Stored* stored) {
  const json_t* pieces = json_object_get(stored->report, "scenery");
  const Model* model = &stored->model;
  stored->has_scenery_shapes =
      json_array_size(pieces) == (size_t)(model->body_count - model->object_count);
  for (size_t i = 0; i < json_array_size(pieces); i++) {
    const json_t* entry = json_array_get(pieces, i);
    const char* kind = text_in(entry, "kind");
    Scenery piece = {text_in(entry, "name"),
                     .kind = texts_match(kind, "slab") ? SCENERY_SLAB : SCENERY_HIDDEN,
                     .hull_count = 1};
    double size[3];
    if (!piece.name || texts_match(kind, "hulls") ||
        !read_rigid(json_object_get(entry, "pose"), &piece.pose) ||
        json_flatten(json_object_get(entry, "size"), size, 3) != 3 ||
        !(size[0] > 0 && size[1] > 0 && size[2] > 0))
      continue;
    const Vec3 half = scale(vec3(size[0], size[1], size[2]), 0.5);
    Hull hull = hull_of_box(arena, (Box){neg(half), half}), *shapes;
    const ModelBody* body =
        stored->has_scenery_shapes ? &model->bodies[(size_t)model->object_count + i] : NULL;
    int count;
    if (body && model_body_hulls(arena, body, &shapes, &count) && count == 1)
      hull = hull_transform(arena, shapes, compose(affine_inverse(piece.pose), body->pose));
    piece.hulls = COPY(arena, Hull, &hull, 1);
    PUSH(arena, stored->scenery, piece);
  }
}

static bool read_report(Arena* arena, const char* path, Stored* stored, Error* error) {
  json_t* report;
  if (!file_read(arena, path, &stored->report_text, error) ||
      !json_parse(arena, stored->report_text, &report, error))
    return false;
  stored->report = report;
  const double format = number_in(report, "atrest");
  if (format > REPORT_FORMAT)
    return FAIL(error, ERROR_INPUT, "its format %g is newer than this release; update atrest",
                format);
  const json_t* entries = json_object_get(report, "objects");
  if (format < 1 || !read_rigid(json_object_get(report, "world_to_model"), &stored->world_to_model))
    return FAIL(error, ERROR_INPUT, "it is damaged, or no report of a fit");
  const int count = stored->model.object_count;
  if (json_array_size(entries) != (size_t)count) {
    return FAIL(error, ERROR_INPUT, "it lists %zu objects, but " SCENE_FILE " has %d",
                json_array_size(entries), count);
  }
  stored->objects = (EarlierObjects){NEW(arena, EarlierObject, count), count};
  for (int b = 0; b < count; b++) {
    if (read_object(arena, &stored->model, b, json_array_get(entries, (size_t)b),
                    &stored->objects.items[b]))
      continue;
    return FAIL(error, ERROR_INPUT, "objects[%d] does not match the body \"%s\" of " SCENE_FILE, b,
                stored->model.bodies[b].name);
  }
  const bool is_light = texts_match(text_in(json_object_get(report, "options"), "shapes"), "light");
  for (int b = 0; b < count; b++) stored->objects.items[b].body.is_light = is_light;
  read_scenery(arena, stored);
  return true;
}

// ---- Results from before MEMORY_FILE

static bool is_blocked(EarlierObjects objects, Vec3 from, Vec3 eye) {
  for (const EarlierObject* object = objects.items; object < objects.items + objects.count;
       object++) {
    const Affine back = affine_inverse(object->body.pose);
    const Vec3 start = transform(back, from), way = sub(transform(back, eye), start);
    Span span;
    for (int h = 0; h < object->body.hull_count; h++) {
      if (hull_clip_line(&object->body.hulls[h], start, way, &span) && span.leave > kOwnSurface)
        return true;
    }
  }
  return false;
}

// The surface that the model's cameras have in sight, with the texture's colours.
static Memory memory_from_cameras(Arena* arena, const Stored* stored, int b) {
  const ModelBody* body = &stored->model.bodies[b];
  const Mesh* mesh = &body->visual.surface.mesh;
  const MeshSample* samples = mesh_samples(arena, mesh, SURFACE_SAMPLES);
  Memory memory = {{NEW(arena, SeenPoint, SURFACE_SAMPLES), 0, 0},
                   visual_colors(arena, &body->visual, SURFACE_SAMPLES).rgb};
  for (int i = 0; i < SURFACE_SAMPLES; i++) {
    SeenPoint seen = {.position = mesh_sample_point(mesh, samples[i]),
                      .normal = mesh_sample_normal(mesh, samples[i])};
    for (int c = 0; c < stored->model.camera_count; c++) {
      const Vec3 eye = stored->model.cameras[c].pose.offset;
      seen.toward = normalize(sub(transform(affine_inverse(body->pose), eye), seen.position));
      if (dot(seen.toward, seen.normal) < kLeastSight ||
          is_blocked(stored->objects, transform(body->pose, seen.position), eye))
        continue;
      if (memory.rgb)
        memmove(memory.rgb + 3 * (size_t)memory.points.count, memory.rgb + 3 * (size_t)i, 3);
      memory.points.items[memory.points.count++] = seen;
      break;
    }
  }
  return memory;
}

// A report that has "changes" was saved with a MEMORY_FILE.
static bool read_memories(Arena* arena, const char* path, Stored* stored, Error* error) {
  const int count = stored->objects.count;
  Memory* memories = NEW(arena, Memory, count);
  Bytes file;
  stored->has_memory_file = json_object_get(stored->report, "changes") != NULL;
  if (!stored->has_memory_file) {
    for (int b = 0; b < count; b++) memories[b] = memory_from_cameras(arena, stored, b);
  } else if (!file_read(arena, path, &file, error) ||
             !memory_file_read(arena, file, memories, count, error)) {
    return false;
  }
  for (int b = 0; b < count; b++) stored->objects.items[b].memory = memories[b];
  return true;
}

static bool read_files(Arena* arena, const char* scene, Stored* stored, Error* error) {
  const char *report = path_beside(arena, scene, REPORT_FILE),
             *memory = path_beside(arena, scene, MEMORY_FILE);
  if (!model_read(arena, scene, &stored->model, error)) return false;
  const char* faulty = !read_report(arena, report, stored, error)     ? report
                       : !read_memories(arena, memory, stored, error) ? memory
                                                                      : NULL;
  if (faulty) error_prefix(error, "%s: ", faulty);
  return !faulty;
}

const char* stored_scene_path(Arena* arena, const char* path) {
  return texts_match(path_name(path), SCENE_FILE) || texts_match(path_name(path), REPORT_FILE)
             ? path_beside(arena, path, SCENE_FILE)
             : arena_format(arena, "%s/" SCENE_FILE, path);
}

bool stored_read(Arena* arena, const char* path, Stored* stored, Error* error) {
  const char* scene = stored_scene_path(arena, path);
  *stored = (Stored){0};
  const char* folder = path_beside(arena, scene, ".");
  AtrestFormat format;
  if (!is_folder(folder))
    return FAIL(error, ERROR_INPUT, "%s is no folder; give the output folder of an earlier fit",
                path);
  if (holds_other_format(arena, folder, ATREST_FORMAT_MJCF, &format)) {
    return FAIL(error, ERROR_INPUT,
                "%s is an export in the format %s, which is not read back; give the result that it "
                "was made from",
                path, format_name(format));
  }
  return read_files(arena, scene, stored, error);
}

Paths stored_files(Arena* arena, const char* path) {
  const char* scene = stored_scene_path(arena, path);
  const char* const names[] = {SCENE_FILE, REPORT_FILE, MEMORY_FILE};
  Paths files = {0};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    const char* file = path_canonical(arena, path_beside(arena, scene, names[i]));
    if (file) PUSH(arena, files, file);
  }
  return files;
}

const json_t* stored_report_verbatim(Arena* arena, const Stored* stored) {
  json_t* report = json_loadb(stored->report_text.data, stored->report_text.size, 0, NULL);
  return report ? json_owned(arena, report) : stored->report;  // an editor's NaN is no strict JSON
}
