// A scene of a BOP dataset: millimetres, matrices by rows, and a mask per annotated instance.
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"
#include "scene_import/tools/bop_layout.h"

// Ids have six digits in file names.
enum { MAX_ID = 999999 };
static const double kMillimetre = 0.001;
// Metres within which two poses of one model mean the same instance.
static const double kSameInstance = 0.05;

static const Range kDepthScale = {1e-4, 1e3, "millimetres per depth value"};
static const Range kObjectId = {0, MAX_ID, "the model's number"};

// An instance of a model. The manifest has its objects in the same order.
typedef struct {
  int model;
  int view;      // the first that shows it
  Affine pose;   // to the world, as annotated in that view
  double score;  // of the estimate that it has taken
} BopObject;

typedef struct {
  const BopSensor* sensor;
  int image;
  Affine camera;  // to the world
} BopView;

typedef struct {
  Fields tool;
  const Conversion* conversion;
  Manifest* manifest;
  const char *folder, *models;
  BopSensors sensors;
  LIST(BopView) views;
  LIST(BopObject) objects;
} Bop;

static Affine pose_of(const double r[9], const double t[3]) {
  return (Affine){{{r[0], r[3], r[6]}, {r[1], r[4], r[7]}, {r[2], r[5], r[8]}},
                  scale(vec3(t[0], t[1], t[2]), kMillimetre)};
}

static bool read_pose(Fields fields, const char* rotation, const char* translation, Affine* pose) {
  const double *r = NULL, *t = NULL;
  if (!field_require(fields, rotation, "a rotation by rows") ||
      !field_require(fields, translation, "millimetres") ||
      !field_numbers(fields, rotation, 9, &r) || !field_numbers(fields, translation, 3, &t)) {
    return false;
  }
  *pose = pose_of(r, t);
  return true;
}

// ---- Views

static bool choose_images(Bop* bop, const BopSensor* sensor) {
  Arena* arena = bop->tool.arena;
  const Fields listing = sensor->cameras.json ? sensor->cameras : sensor->truth;
  const char* chosen = bop->conversion->frame;
  if (!chosen) chosen = json_object_iter_key(json_object_iter(listing.json));
  if (!chosen) return FIELDS_FAIL(listing, "lists no image; copy it again");
  IdSet ids = {0};
  if (!ids_parse(arena, chosen, &ids) || !ids_within(ids, 0, MAX_ID))
    return FIELDS_FAIL(bop->tool, "\"%s\" is no image id; give --frame as in 3 or 3,40", chosen);
  for (int r = 0; r < ids.count; r++) {
    for (int id = ids.items[r].first; id <= ids.items[r].last; id++) {
      if (bop->views.count == MAX_VIEWS)
        return FIELDS_FAIL(bop->tool, "--frame names over %d images; give fewer", MAX_VIEWS);
      if (!field_get(listing, arena_format(arena, "%d", id)))
        return FIELDS_FAIL(listing, "has no image %d; give --frame one of its ids", id);
      PUSH(arena, bop->views, (BopView){sensor, id, affine_identity()});
    }
  }
  return true;
}

static const char* find_image(const Bop* bop, const char* kind, const BopView* view) {
  Arena* arena = bop->tool.arena;
  return FIND_FILE(
      arena,
      arena_format(arena, "%s/%s%s/%06d", bop->folder, kind, view->sensor->suffix, view->image),
      ".png", ".jpg", ".tif");
}

// What an image's own entry lacks comes from the dataset's camera.json.
static bool read_camera(Bop* bop, Fields own, Fields common, ViewSource* source) {
  Intrinsics* k = &source->intrinsics;
  if (!k->path && field_get(own, "cam_K")) {
    if (!intrinsics_from_json(fields_child(own, "cam_K"), k)) return false;
  } else if (!k->path) {
    if (!common.json) return field_require(own, "cam_K", "the camera's file as --intrinsics");
    k->path = common.where;
  }
  if (source->depth_unit) return true;
  const Fields holder = field_get(own, "depth_scale") || !common.json ? own : common;
  double depth_scale = 0;
  if (!field_require(holder, "depth_scale", "the metres per depth value as --depth-unit") ||
      !field_number(holder, "depth_scale", kDepthScale, &depth_scale))
    return false;
  source->depth_unit = manifest_number(bop->manifest, depth_scale * kMillimetre);
  return true;
}

static bool add_view(Bop* bop, BopView* view) {
  const BopSensor* sensor = view->sensor;
  const Fields camera =
      fields_child(sensor->cameras, arena_format(bop->tool.arena, "%d", view->image));
  ViewSource* source = tool_add_view(bop->conversion, bop->manifest);
  if (!read_camera(bop, camera, sensor->common, source)) return false;
  if (!source->depth.path) source->depth.path = find_image(bop, "depth", view);
  if (!source->depth.path) {
    return FIELDS_FAIL(bop->tool, "%s/depth%s/%06d.png is missing; copy it there", bop->folder,
                       sensor->suffix, view->image);
  }
  if (!source->color.path) source->color.path = find_image(bop, "rgb", view);
  if (!source->color.path) source->color.path = find_image(bop, "gray", view);
  if (!field_get(camera, "cam_R_w2c")) {
    return bop->views.count == 1 ||
           FIELDS_FAIL(camera, "has no \"cam_R_w2c\", so images cannot be combined; give one %s",
                       bop->sensors.count > 1 ? "--sensor and one --frame" : "--frame");
  }
  if (!read_pose(camera, "cam_R_w2c", "cam_t_w2c", &view->camera)) return false;
  view->camera = affine_inverse(view->camera);
  source->camera_to_world = manifest_matrix(bop->manifest, view->camera);
  return true;
}

// ---- Objects

// The index of the model's instance that is nearest to `position`, among those first seen before
// `view`; -1 if none is near.
static int find_instance(const Bop* bop, int model, Vec3 position, int view) {
  int nearest = -1;
  double reach = kSameInstance;
  for (int i = 0; i < bop->objects.count; i++) {
    const BopObject* object = &bop->objects.items[i];
    double gap = distance(object->pose.offset, position);
    if (object->model != model || object->view >= view || gap >= reach) continue;
    reach = gap;
    nearest = i;
  }
  return nearest;
}

static int add_instance(Bop* bop, int model, Affine pose, int view) {
  Manifest* manifest = bop->manifest;
  const char* name = arena_format(manifest->arena, "obj_%06d", model);
  ObjectSource* object = manifest_add_object(manifest, manifest_unique_name(manifest, name));
  object->mesh = arena_format(manifest->arena, "%s/%s.ply", bop->models, name);
  object->mesh_unit = &kMillimetre;
  object->is_exact = true;
  if (!bop->conversion->pose_count) object->pose = manifest_matrix(manifest, pose);
  PUSH(manifest->arena, bop->objects, (BopObject){model, view, pose, -INFINITY});
  return bop->objects.count - 1;
}

// A mask's number is the instance's place in the image's list, not the model's id.
static bool add_objects(Bop* bop, int v) {
  Arena* arena = bop->tool.arena;
  BopView view = bop->views.items[v];
  const char* key = arena_format(arena, "%d", view.image);
  int count = 0;
  if (!field_list_size(view.sensor->truth, key, MAX_OBJECTS - bop->objects.count, &count))
    return false;
  for (int i = 0; i < count; i++) {
    Fields instance = fields_at(view.sensor->truth, key, i);
    int model = 0;
    Affine pose;
    if (!field_require(instance, "obj_id", kObjectId.meaning) ||
        !field_integer(instance, "obj_id", kObjectId, &model) ||
        !read_pose(instance, "cam_R_m2c", "cam_t_m2c", &pose)) {
      return false;
    }
    pose = compose(view.camera, pose);
    int index = find_instance(bop, model, pose.offset, v);
    if (index < 0) index = add_instance(bop, model, pose, v);
    bop->manifest->objects.items[index].masks[v] = arena_format(
        arena, "%s/mask_visib%s/%06d_%06d.png", bop->folder, view.sensor->suffix, view.image, i);
  }
  return true;
}

static bool find_models(Bop* bop) {
  bop->models = bop->conversion->mesh_count ? bop->conversion->meshes[0]
                                            : bop_find_models(bop->tool.arena, bop->folder);
  return bop->models ||
         FIELDS_FAIL(bop->tool, "%s/../../models is missing; give the models' folder as --mesh",
                     bop->folder);
}

// ---- A method's results

// The columns scene_id, im_id, obj_id, score, R and t; the time may follow.
enum { SCENE = 0, IMAGE = 1, MODEL = 2, SCORE = 3, ROTATION = 4, TRANSLATION = 13, COLUMNS = 16 };

// A method may give one instance many estimates; the best score counts. They are in the frame of
// the first sensor.
static void take_estimate(Bop* bop, const double* row) {
  for (int v = 0; v < bop->views.count && bop->views.items[v].sensor == bop->sensors.items; v++) {
    if (row[IMAGE] != bop->views.items[v].image || !(row[MODEL] >= 0 && row[MODEL] <= MAX_ID))
      continue;
    Affine pose = compose(bop->views.items[v].camera, pose_of(row + ROTATION, row + TRANSLATION));
    int index = find_instance(bop, (int)row[MODEL], pose.offset, bop->views.count);
    if (index < 0 || !(row[SCORE] > bop->objects.items[index].score)) continue;
    bop->objects.items[index].score = row[SCORE];
    bop->manifest->objects.items[index].pose = manifest_matrix(bop->manifest, pose);
  }
}

static bool read_results(Bop* bop, const char* path) {
  Fields file = bop->tool;
  const char* folder = path_canonical(file.arena, bop->folder);
  double scene = 0;
  if (!folder || !word_number(bytes_of(path_name(folder)), &scene)) {
    return FIELDS_FAIL(
        file, "%s is not named by its scene's id, which the results need; name it as in 000048",
        bop->folder);
  }
  Bytes text;
  file.where = path;
  if (!text_read(NULL, file.arena, path, &text, file.error)) return fail_in(file);
  for (size_t number = 1; text.size; number++) {
    Bytes line = trim(take_line(&text));
    double row[COLUMNS + 1];
    int count = text_numbers(line, row, COLUMNS + 1);
    if (count == 0 || (count < 0 && number == 1)) continue;
    if (count < COLUMNS) {
      return FIELDS_FAIL(file, "line %zu is no result; give scene_id,im_id,obj_id,score,R,t,time",
                         number);
    }
    if (row[SCENE] == scene) take_estimate(bop, row);
  }
  for (int i = 0; i < bop->objects.count; i++) {
    if (bop->objects.items[i].score > -INFINITY) continue;
    import_warn(file.options, "",
                "%s has no estimate within %g m of \"%s\"; its pose will be searched for", path,
                kSameInstance, bop->manifest->objects.items[i].name);
  }
  return true;
}

bool bop_describe(Fields tool, const Conversion* conversion, Manifest* manifest) {
  Bop bop = {tool, .conversion = conversion, .manifest = manifest,
             .folder = conversion->folders[0]};
  if (conversion->mesh_count > 1 || conversion->pose_count > 1) {
    return FIELDS_FAIL(tool,
                       "takes one --mesh, the models' folder, and one --poses, a results CSV");
  }
  if (!bop_open_sensors(tool, bop.folder, conversion->sensor, &bop.sensors) || !find_models(&bop))
    return false;
  for (int s = 0; s < bop.sensors.count; s++)
    if (!choose_images(&bop, &bop.sensors.items[s])) return false;
  if (bop.views.count > 1 && (conversion->depth || conversion->color))
    return FIELDS_FAIL(tool, "--depth and --color are those of one image; give one --frame");
  for (int v = 0; v < bop.views.count; v++)
    if (!add_view(&bop, &bop.views.items[v])) return false;
  for (int v = 0; v < bop.views.count; v++)
    if (!add_objects(&bop, v)) return false;
  return !conversion->pose_count || read_results(&bop, conversion->poses[0]);
}
