// Two boxes on a table, seen from 0.8 m straight above, and one mistake after another.
#include <jansson.h>

#include "scene_import/fixtures.h"
#include "scene_import/import.h"

enum { WIDTH = 320, HEIGHT = 240, PIXELS = WIDTH * HEIGHT };
// The tops of the boxes, 0.75 m away, are squares of this many pixels from these corners.
enum { SIDE = 40, TOP = 100, MUG_LEFT = 60, TIN_LEFT = 220, MUG_ID = 3, TIN_ID = 300 };

// In JSON here, single quotes stand for double ones.
#define VIEW                                                         \
  "{'depth': 'depth.png', 'depth_unit': 0.001, 'mask': 'mask.png',"  \
  " 'intrinsics': {'fx': 300, 'fy': 300, 'cx': 159.5, 'cy': 119.5}," \
  " 'camera_to_world': [[1,0,0,0], [0,-1,0,0], [0,0,-1,0.8], [0,0,0,1]]}"
static const char kManifest[] =
    "{'atrest': 1, 'views': [" VIEW
    "], 'support': {'plane': [0, 0, 2, 0]}, 'objects': ["
    " {'name': 'mug', 'mask_id': 3, 'mesh': 'box.obj',"
    "  'pose': [[1,0,0,-0.2], [0,1,0,0], [0,0,1,0.025], [0,0,0,1]]},"
    " {'name': 'tin', 'mask_id': 300, 'mesh': 'box_mm.obj', 'mesh_unit': 0.001, 'mass': 0.3,"
    "  'friction': 0.5, 'static': true, 'pose': [0,-1,0,0.2, 1,0,0,0, 0,0,1,0.025, 0,0,0,1]}]}";

typedef struct {
  Sandbox* box;
  json_t* manifest;
  uint16_t *depth, *mask;
  Frames frames;
  const char* warnings;
} Scene;

static void release_json(void* json) {
  json_decref(json);
}

// NULL if the text is no JSON.
static json_t* parse(Arena* arena, const char* text) {
  char* quoted = arena_format(arena, "%s", text);
  for (char* c = strchr(quoted, '\''); c; c = strchr(c, '\'')) *c = '"';
  return json_loads(quoted, JSON_DECODE_ANY, NULL);
}

static void paint(uint16_t* image, int left, int width, int height, uint16_t value) {
  for (int i = 0; i < width * height; i++)
    image[(TOP + i / width) * WIDTH + left + i % width] = value;
}

static void write_images(Scene* scene) {
  PngLayout layout = {WIDTH, HEIGHT, PNG_COLOR_TYPE_GRAY, 16, false};
  write_png(scene->box, "depth.png", layout, scene->depth);
  write_png(scene->box, "mask.png", layout, scene->mask);
}

static void reset_manifest(Scene* scene) {
  scene->manifest = parse(scene->box->arena, kManifest);
  arena_defer(scene->box->arena, release_json, scene->manifest);
}

static Scene two_boxes(Sandbox* box) {
  Scene scene = {box, .depth = NEW(box->arena, uint16_t, PIXELS),
                 .mask = NEW(box->arena, uint16_t, PIXELS)};
  for (int i = 0; i < PIXELS; i++) scene.depth[i] = 800;
  paint(scene.depth, MUG_LEFT, SIDE, SIDE, 750);
  paint(scene.depth, TIN_LEFT, SIDE, SIDE, 750);
  paint(scene.mask, MUG_LEFT, SIDE, SIDE, MUG_ID);
  paint(scene.mask, TIN_LEFT, SIDE, SIDE, TIN_ID);
  write_images(&scene);
  write_box(box, "box.obj", vec3(0.1, 0.1, 0.05));
  write_box(box, "box_mm.obj", vec3(100, 100, 50));
  reset_manifest(&scene);
  return scene;
}

// Sets the field at a path such as "objects/0/mass". A value that is no JSON is written as it is.
static void set(Scene* scene, const char* path, const char* text) {
  Arena* arena = scene->box->arena;
  json_t* parent = scene->manifest;
  char* key = arena_format(arena, "%s", path);
  for (char* slash = strchr(key, '/'); slash; key = slash + 1, slash = strchr(key, '/')) {
    *slash = '\0';
    parent = json_is_array(parent) ? json_array_get(parent, strtoul(key, NULL, 10))
                                   : json_object_get(parent, key);
  }
  json_t* value = parse(arena, text);
  assert_int_equal(json_object_set_new(parent, key, value ? value : json_sprintf("@%s@", text)), 0);
}

static char* manifest_text(Scene* scene) {
  char* dumped = json_dumps(scene->manifest, JSON_INDENT(1));
  char* text = arena_format(scene->box->arena, "%s", dumped);
  free(dumped);
  for (char* c = strchr(text, '@'); c; c = strchr(c, '@')) {
    c[c[1] == '"' ? 1 : -1] = ' ';
    *c = ' ';
  }
  return text;
}

static void note_warning(void* user, const char* message) {
  Scene* scene = user;
  scene->warnings = arena_format(scene->box->arena, "%s%s\n", scene->warnings, message);
}

static bool import_text(Scene* scene, const char* text) {
  Sandbox* box = scene->box;
  write_text("scene.json", text);
  scene->warnings = "";
  return import_scene(box->arena, "scene.json", (ImportOptions){note_warning, scene, .threads = 2},
                      &scene->frames, &box->error);
}

static bool import(Scene* scene) {
  return import_text(scene, manifest_text(scene));
}

static void assert_imports(Scene* scene) {
  assert_succeeds(scene->box, import(scene));
}

// ---- Good input

static void fields_and_defaults_arrive(void** state) {
  Scene scene = two_boxes(*state);
  assert_imports(&scene);
  const Frames* seen = &scene.frames;
  const ObservedObject *mug = &seen->objects[0], *tin = &seen->objects[1];
  assert_string_equal(scene.warnings, "");
  assert_true(seen->has_world && seen->has_support && !seen->has_gravity && !seen->views[0].color);
  assert_at(seen->support.normal, vec3(0, 0, 1), 0);
  assert_true(seen->support_friction == 0.8 && mug->friction == 0.8 && tin->friction == 0.5);
  assert_true(mug->mass == 0 && tin->mass == 0.3 && tin->density == 0);
  assert_true(!mug->is_static && tin->is_static);
  assert_string_equal(tin->name, "tin");
  assert_at(transform(tin->pose, vec3(1, 0, 0)), vec3(0.2, 1, 0.025), 1e-12);
  assert_at(box_around(tin->mesh.vertices, 8).high, vec3(0.05, 0.05, 0.025), 1e-12);
  assert_int_equal(seen->views[0].label[0], LABEL_BACKGROUND);
  assert_int_equal(seen->views[0].label[TOP * WIDTH + TIN_LEFT], 1);
}

static void clouds_leave_out_rims_and_holes(void** state) {
  Scene scene = two_boxes(*state);
  scene.depth[(TOP + 5) * WIDTH + MUG_LEFT + 5] = 0;
  scene.depth[(TOP + 6) * WIDTH + MUG_LEFT + 5] = 65535;
  paint(scene.mask, TIN_LEFT + 2, SIDE - 2, SIDE, 0);
  write_images(&scene);
  set(&scene, "views", "[" VIEW "," VIEW "]");
  assert_imports(&scene);
  Cloud mug = scene.frames.objects[0].cloud, background = scene.frames.background;
  assert_int_equal(mug.count, 2 * ((SIDE - 2) * (SIDE - 2) - 2));
  assert_true(mug.views[0] == 0 && mug.views[mug.count - 1] == 1);
  assert_at(box_around(mug.points, mug.count).low, vec3(-0.24625, -0.04625, 0.05), 1e-6);
  assert_int_equal(scene.frames.objects[1].cloud.count, 2 * 2 * SIDE);  // all rim
  assert_true(background.count > 30000 && background.count <= 60000);
  assert_at(box_around(background.points, background.count).low, vec3(-0.425, -0.318, 0), 0.01);
}

static void without_a_camera_pose_the_camera_is_the_world(void** state) {
  Scene scene = two_boxes(*state);
  write_jpeg("color.jpg", WIDTH, HEIGHT, (uint8_t[]){200, 200, 200});
  set(&scene, "views/0/color", "'color.jpg'");
  set(&scene, "views/0/camera_to_world", "null");
  set(&scene, "support", "{'friction': 0.3}");
  set(&scene, "gravity", "[0, 0, 9.8]");
  set(&scene, "objects/0/pose", "[1,0,0,-0.2, 0,1,0,0, 0,0,1,0.775, 0,0,0,1]");
  set(&scene, "objects/1/pose", "[1,0,0,0.2, 0,1,0,0, 0,0,1,0.775, 0,0,0,1]");
  assert_imports(&scene);
  const Frames* seen = &scene.frames;
  assert_true(!seen->has_world && !seen->has_support && seen->support_friction == 0.3);
  assert_true(seen->has_gravity && seen->gravity.z == 9.8 && seen->views[0].color[0] == 200);
  assert_double_equal(seen->objects[0].cloud.points[0].z, 0.75, 1e-6);
}

static void a_rounded_camera_is_made_rigid(void** state) {
  Scene scene = two_boxes(*state);
  set(&scene, "views/0/camera_to_world", "[1,0.05,0,0, 0.04,-0.99,0,0, 0,0,-1,0.8, 0,0,0,1]");
  assert_imports(&scene);
  Mat3 rotation = scene.frames.views[0].camera.pose.linear;
  assert_at(cross(rotation.x, rotation.y), rotation.z, 1e-12);
  assert_at(rotation.x, normalize(vec3(1, 0.045, 0)), 1e-3);
}

static void a_manifest_from_windows_is_read(void** state) {
  Scene scene = two_boxes(*state);
  write_box(*state, "tasse à café.OBJ", vec3(0.1, 0.1, 0.05));
  set(&scene, "objects/0/mesh", "'.\\\\tasse à café.OBJ'");
  set(&scene, "objects/0/name", "'NaN \\u0022é\\u0022 <&>'");
  set(&scene, "objects/0/mask_id", "3.0");
  Arena* arena = scene.box->arena;
  assert_true(
      import_text(&scene, arena_format(arena, "\xef\xbb\xbf\r\n%s\r\n", manifest_text(&scene))));
  assert_string_equal(scene.frames.objects[0].name, "NaN \"é\" <&>");
}

static void what_is_ignored_is_warned_of(void** state) {
  Scene scene = two_boxes(*state);
  scene.mask[0] = 9;
  write_images(&scene);
  set(&scene, "Gravity", "1");
  set(&scene, "objects/0/fricton", "0.1");
  assert_imports(&scene);
  assert_contains(scene.warnings,
                  "unknown field \"Gravity\" is ignored; did you mean \"gravity\"?");
  assert_contains(scene.warnings, "objects[0] \"mug\": unknown field \"fricton\"");
  assert_contains(scene.warnings, "did you mean \"friction\"?");
  assert_contains(scene.warnings, "no object has the \"mask_id\" 9");
}

static void heavy_occlusion_is_no_wrong_unit(void** state) {
  Scene scene = two_boxes(*state);
  paint(scene.mask, MUG_LEFT, SIDE, SIDE, 0);
  paint(scene.depth, MUG_LEFT, SIDE, SIDE, 700);
  paint(scene.mask, MUG_LEFT, 2, 2, MUG_ID);
  paint(scene.depth, MUG_LEFT, 2, 2, 750);
  write_images(&scene);
  assert_imports(&scene);
  assert_int_equal(scene.frames.objects[0].cloud.count, 4);
}

// ---- Bad input

// The field, its value, and what the message must say.
static const char* const kMistakes[][3] = {
    {"atrest", "2", "newer format"},
    {"atrest", "null", "\"atrest\" is missing"},
    {"views", "[]", "\"views\" is missing, empty"},
    {"views", "[7]", "views[0]: is 7; give an object"},
    {"views/0/depth", "'gone.png'", "gone.png: no such file"},
    {"views/0/depth", "'.'", "is a folder"},
    {"views/0/mask", "'small.png'", "small.png is 2x1 but the depth is 320x240"},
    {"views/0/color", "'small.png'", "views[0]: \"color\": "},
    {"views/0/depth_unit", "null", "\"depth_unit\" is missing"},
    {"views/0/depth_unit", "1000", "metres per depth unit"},
    {"views/0/depth_unit", "1", "set \"depth_unit\": 0.001"},
    {"views/0/depth_unit", "0.01", "set \"depth_unit\": 0.001"},
    {"views/0/depth_unit", "0.0001", "set \"depth_unit\": 0.001"},
    {"views/0/intrinsics/fx", "NaN", "\"intrinsics\": \"fx\" is NaN"},
    {"views/0/intrinsics/fy", "-300", "\"fy\" is -300"},
    {"views/0/intrinsics/cx", "'middle'", "\"cx\" is the text \"middle\""},
    {"views/0/intrinsics/cy", "1e999", "after \"cy\""},
    {"views/0/camera_to_world", "[2,0,0,0, 0,-2,0,0, 0,0,-2,0.8, 0,0,0,1]", "scales or shears"},
    {"views/0/camera_to_world", "[1,0,0,0, 0,1,0,0, 0,0,1,0.8, 0,0,0,1]", "OpenGL"},
    {"support/plane", "[0, 0, -1, 0]", "points away from the camera"},
    {"support/plane", "[0, 0, 0, 1]", "has no normal"},
    {"support/plane", "[0, 0, 1]", "a list of 4 numbers"},
    {"support/plane", "[0, 0, 1, -0.4]", "under the support"},
    {"gravity", "[0, 0, 9.81]", "\"gravity\" does not pull towards"},
    {"gravity", "[0, 0, -981]", "m/s^2"},
    {"gravity", "[0, 0, -Infinity]", "\"gravity\" holds -Infinity"},
    {"objects/1/name", "'mug'", "objects[1] \"mug\": \"name\" repeats that of objects[0]"},
    {"objects/1/name", "'world'", "reserved"},
    {"objects/1/name", "'a\\nb'", "control character"},
    {"objects/1/name", "''", "\"name\" is the text \"\""},
    {"objects/1/mask_id", "3", "\"mask_id\" 3 repeats that of \"mug\""},
    {"objects/1/mask_id", "4", "mask.png, where the values are 3, 300"},
    {"objects/1/mask_id", "0", "0 is background"},
    {"objects/1/mask_id", "1.5", "a whole number"},
    {"objects/1/density", "500", "both \"mass\" and \"density\""},
    {"objects/1/mass", "0", "\"mass\" is 0"},
    {"objects/0/density", "2.7", "kg/m^3"},
    {"objects/1/friction", "-1", "\"friction\" is -1"},
    {"objects/1/static", "'yes'", "true or false"},
    {"objects/1/mesh", "null", "\"mesh\" is missing"},
    {"objects/1/mesh", "'gone.obj'", "objects[1] \"tin\": \"mesh\": "},
    {"objects/1/mesh_unit", "null",
     "150 m wide but its points span 0.11 m; set \"mesh_unit\": 0.001"},
    {"objects/1/mesh_unit", "0.01", "set \"mesh_unit\": 0.001"},
    {"objects/0/mesh_unit", "0.001", "set \"mesh_unit\": 1"},
    {"objects/0/pose", "[[1,0,0], [0,1,0], [0,0,1]]", "not a 4x4 matrix"},
    {"objects/0/pose", "[1,0,0,NaN, 0,1,0,0, 0,0,1,0, 0,0,0,1]", "\"mug\": \"pose\" holds NaN"},
    {"objects/0/pose", "[1,0,0,0, 0,1,0,0, 0,0,1,0, -0.2,0,0.025,1]", "transposed"},
    {"objects/0/pose", "[1,0,0,-0.2, 0,1,0,0, 0,0,1,0, 0,0,0,0]", "make that 0 0 0 1"},
    {"objects/0/pose", "[-1,0,0,-0.2, 0,1,0,0, 0,0,1,0.025, 0,0,0,1]", "mirrored"},
    {"objects/0/pose", "[1,0,0,-0.2, 0,1,0,0, 0,0,0,0.025, 0,0,0,1]", "singular"},
    {"objects/0/pose", "[1,0,0,0.2, 0,1,0,0, 0,0,1,-0.025, 0,0,0,1]", "inverted"},
    {"objects/0/pose", "[1,0,0,-200, 0,1,0,0, 0,0,1,25, 0,0,0,1]", "millimetres"},
    {"objects/0/pose", "[1,0,0,-0.2, 0,1,0,0, 0,0,1,0.775, 0,0,0,1]", "maps to the camera"},
    {"objects/0/pose", "[1,0,0,-0.2, 0,1,0,0.5, 0,0,1,0.05, 0,0,0,1]", "from its points; check it"},
};

static void each_mistake_is_named(void** state) {
  Scene scene = two_boxes(*state);
  write_png(*state, "small.png", (PngLayout){2, 1, PNG_COLOR_TYPE_GRAY, 8, false}, scene.mask);
  for (size_t i = 0; i < sizeof kMistakes / sizeof *kMistakes; i++) {
    reset_manifest(&scene);
    set(&scene, kMistakes[i][0], kMistakes[i][1]);
    assert_refused(*state, import(&scene), kMistakes[i][2]);
    assert_contains(scene.box->error.message, "scene.json: ");
  }
}

static void a_further_view_needs_a_pose(void** state) {
  Scene scene = two_boxes(*state);
  set(&scene, "views", "[" VIEW "," VIEW "]");
  set(&scene, "views/1/camera_to_world", "null");
  assert_refused(*state, import(&scene), "views[1]: \"camera_to_world\" is missing");
}

static void an_object_needs_depth(void** state) {
  Scene scene = two_boxes(*state);
  paint(scene.depth, TIN_LEFT, SIDE, SIDE, 0);
  write_images(&scene);
  assert_refused(*state, import(&scene), "\"tin\": no pixel of \"mask_id\" 300 has a valid depth");
}

static void broken_json_is_refused(void** state) {
  Scene scene = two_boxes(*state);
  assert_refused(*state, import_text(&scene, "{\"atrest\": 1,\n\"atrest\": 1}"), "line 2");
  assert_refused(*state, import_text(&scene, "{\"atrest\": 1 2}"), "a comma between");
  assert_refused(*state, import_text(&scene, "[1]"), "scene manifest");
  char* text = manifest_text(&scene);
  for (int size = (int)strlen(text) - 1; size > 0; size -= 7) {
    text[size] = '\0';
    assert_refused(*state, import_text(&scene, text), "truncated");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(fields_and_defaults_arrive),
      SANDBOXED(clouds_leave_out_rims_and_holes),
      SANDBOXED(without_a_camera_pose_the_camera_is_the_world),
      SANDBOXED(a_rounded_camera_is_made_rigid),
      SANDBOXED(a_manifest_from_windows_is_read),
      SANDBOXED(what_is_ignored_is_warned_of),
      SANDBOXED(heavy_occlusion_is_no_wrong_unit),
      SANDBOXED(each_mistake_is_named),
      SANDBOXED(a_further_view_needs_a_pose),
      SANDBOXED(an_object_needs_depth),
      SANDBOXED(broken_json_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
