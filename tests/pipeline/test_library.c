// Matching objects against a library, on boxes that are rendered here.
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "core/text.h"
#include "harness/shapes.h"
#include "perception/perception.h"
#include "pipeline/library/library.h"
#include "pipeline/source.h"

enum { WIDTH = 320, HEIGHT = 240, PIXELS = WIDTH * HEIGHT, MOST_THINGS = 5 };
static const double kFocal = 400, kDepthNoise = 4e-4;
static const Vec3 kRed = {200, 30, 30}, kBlue = {30, 60, 200}, kGreen = {40, 180, 60},
                  kTable = {170, 160, 140};
static const Vec3 kBrick = {0.08, 0.05, 0.04};

// A box that stands on the table.
typedef struct {
  const char* name;
  Vec3 size, color;
  double x, y, turn;
} Thing;

static const Thing kThings[] = {{"first", {0.08, 0.05, 0.04}, {200, 30, 30}, -0.11, -0.05, 0.5},
                                {"second", {0.05, 0.04, 0.08}, {200, 30, 30}, 0.1, 0.08, -0.6},
                                {"third", {0.08, 0.05, 0.04}, {30, 60, 200}, 0.09, -0.06, 2.2},
                                {"stranger", {0.06, 0.06, 0.06}, {40, 180, 60}, -0.06, 0.08, 0.8}};

typedef struct {
  Sandbox* box;
  float depth[PIXELS];
  uint16_t mask[PIXELS];
  uint8_t color[3 * PIXELS];
  double camera_to_world[16];
  AtrestView view;
  AtrestPrior priors[MOST_THINGS];
  AtrestScene scene;
  AtrestOptions options;
} Shot;

static Affine pose_of(Thing thing) {
  return (Affine){rotation_from_vector(vec3(0, 0, thing.turn)),
                  {thing.x, thing.y, thing.size.z / 2}};
}

static void render(Shot* shot, const Thing* things, int count) {
  const Camera camera = {WIDTH,
                         HEIGHT,
                         kFocal,
                         kFocal,
                         WIDTH / 2.0,
                         HEIGHT / 2.0,
                         {rotation_from_vector(vec3(-0.75 * M_PI, 0, 0)), {0, -0.4, 0.42}}};
  Hull hulls[MOST_THINGS];
  for (int i = 0; i < count; i++) {
    const Hull own = box_hull(shot->box->arena, things[i].size);
    hulls[i] = hull_transform(shot->box->arena, &own, pose_of(things[i]));
  }
  Random random = {1};
  for (int p = 0; p < PIXELS; p++) {
    const int row = p / WIDTH;
    const Vec3 ray = mat_apply(camera.pose.linear, camera_ray(&camera, p % WIDTH, row));
    double depth = -camera.pose.offset.z / ray.z;
    Vec3 color = kTable;
    for (int i = 0; i < count; i++) {
      Span span;
      if (!hull_clip_line(&hulls[i], camera.pose.offset, ray, &span) || span.enter > depth)
        continue;
      depth = span.enter;
      color = scale(things[i].color, 0.8 + 0.3 * hulls[i].planes[span.enter_face].normal.z);
      shot->mask[p] = (uint16_t)(i + 1);
    }
    shot->depth[p] = (float)(depth + kDepthNoise * random_normal(&random));
    for (int c = 0; c < 3; c++) shot->color[3 * p + c] = (uint8_t)component(color, c);
  }
  affine_to_rows(camera.pose, shot->camera_to_world);
}

static Shot* shoot(Sandbox* box, const Thing* things, int count) {
  Shot* shot = NEW(box->arena, Shot, 1);
  shot->box = box;
  render(shot, things, count);
  shot->view = (AtrestView){.size = sizeof(AtrestView),
                            .depth = shot->depth,
                            .mask = shot->mask,
                            .color = shot->color,
                            .camera_to_world = shot->camera_to_world,
                            .fx = kFocal,
                            .fy = kFocal,
                            .cx = WIDTH / 2.0,
                            .cy = HEIGHT / 2.0,
                            .width = WIDTH,
                            .height = HEIGHT};
  for (int i = 0; i < MOST_THINGS; i++) {
    shot->priors[i] = (AtrestPrior){
        .size = sizeof(AtrestPrior), .name = i < count ? things[i].name : "more", .mask_id = i + 1};
  }
  shot->scene = (AtrestScene){.size = sizeof(AtrestScene),
                              .views = &shot->view,
                              .view_count = 1,
                              .objects = shot->priors,
                              .object_count = count};
  shot->options = atrest_default_options();
  shot->options.library = "known";
  shot->options.cache = "cache";
  shot->options.html = shot->options.texture = false;
  return shot;
}

static void write_hull(Sandbox* box, const char* name, const Hull* hull, Vec3 color) {
  Text ply = {.arena = box->arena};
  text_format(&ply,
              "ply\nformat ascii 1.0\nelement vertex %d\nproperty float x\nproperty float y\n"
              "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
              "element face %d\nproperty list uchar int vertex_indices\nend_header\n",
              hull->vertex_count, hull->face_count);
  for (const Vec3* p = hull->vertices; p < hull->vertices + hull->vertex_count; p++)
    text_format(&ply, "%f %f %f %03.0f %03.0f %03.0f\n", p->x, p->y, p->z, color.x, color.y,
                color.z);
  for (const Triangle* t = hull->faces; t < hull->faces + hull->face_count; t++)
    text_format(&ply, "3 %d %d %d\n", t->v[0], t->v[1], t->v[2]);
  (void)mkdir("known", 0777);
  write_text(arena_format(box->arena, "known/%s.ply", name), ply.data);
}

static void write_box(Sandbox* box, const char* name, Vec3 size, Vec3 color) {
  const Hull hull = box_hull(box->arena, size);
  write_hull(box, name, &hull, color);
}

static void write_bricks(Sandbox* box) {
  write_box(box, "red", kBrick, kRed);
  write_box(box, "blue", kBrick, kBlue);
  write_box(box, "large_red", scale(kBrick, 1.25), kRed);
  write_box(box, "small_green", vec3(0.04, 0.04, 0.04), kGreen);
}

// The top and the front of a brick that faces the camera, and nothing behind them.
static void write_wedge(Sandbox* box) {
  Vec3 corners[6];
  for (int i = 0; i < 6; i++) {
    corners[i] =
        vec3(kBrick.x * (i % 2 - 0.5), kBrick.y * ((i >= 4) - 0.5), kBrick.z * ((i >= 2) - 0.5));
  }
  Hull wedge;
  assert_true(hull_build(box->arena, corners, 6, &wedge));
  write_hull(box, "wedge", &wedge, kRed);
}

static void release_result(void* result) {
  atrest_result_free(result);
}

static const AtrestResult* fit(const Shot* shot) {
  AtrestResult* result;
  AtrestError error = {0};
  if (atrest_fit_scene(&shot->scene, &shot->options, &result, &error) != ATREST_OK)
    fail_msg("%s", error.message);
  arena_defer(shot->box->arena, release_result, result);
  assert_true(atrest_result_at_rest(result));
  return result;
}

static const char* file_text(const AtrestResult* result, const char* path) {
  for (int i = 0; i < atrest_result_file_count(result); i++)
    if (strcmp(atrest_result_file(result, i)->path, path) == 0)
      return atrest_result_file(result, i)->data;
  return "";
}

static void assert_matches(const char* name, const char* expected) {
  assert_string_equal(name ? name : "none", expected);
}

static Observation perceive_shot(const Shot* shot) {
  Sandbox* box = shot->box;
  Frames* frames = NEW(box->arena, Frames, 1);
  Observation observation = {0};
  assert_succeeds(
      box, source_import(box->arena, (Source){.scene = &shot->scene}, (ImportOptions){0}, frames,
                         &box->error) &&
               perceive(box->arena, frames, (PerceptionOptions){0}, &observation, &box->error));
  return observation;
}

static const LibraryOptions kOptions = {"known", "cache", .solver = {.max_hulls = 4}};

static Library* open_library(Sandbox* box) {
  Library* library;
  assert_succeeds(box, library_open(box->arena, kOptions, &library, &box->error));
  return library;
}

// Matching alone, without a fit.
static const ObservedObject* match(const Shot* shot, const bool* skip) {
  Sandbox* box = shot->box;
  Observation observation = perceive_shot(shot);
  assert_succeeds(box, library_match(open_library(box), skip, &observation, &box->error));
  return observation.objects;
}

static void test_objects_get_the_mesh_of_their_shape_and_colour(void** state) {
  Sandbox* box = *state;
  Shot* shot = shoot(box, kThings, 4);
  write_bricks(box);
  write_text("known/broken.obj", "v 0 0 0\nv 1 0");
  write_text("known/library.json",
             "{\"friction\": 0.6, \"objects\": [{\"mesh\": \"red.ply\", \"name\": \"<red>\", "
             "\"mass\": 0.25}, {\"mesh\": \"blue.ply\", \"density\": 1000, \"friction\": 0.4}]}");
  shot->priors[1].density = 100;
  shot->priors[1].friction = 0.9;
  shot->options.html = true;
  const AtrestResult* result = fit(shot);

  const char* expected[] = {"<red>", "<red>", "blue", "none"};
  const double volume = kBrick.x * kBrick.y * kBrick.z,
               masses[] = {0.25, 100 * volume, 1000 * volume};
  json_t* report = json_owned(box->arena, json_loads(atrest_result_report(result), 0, NULL));
  for (int i = 0; i < 4; i++) {
    const AtrestObject* object = atrest_result_object(result, i);
    const json_t* reported = json_array_get(json_object_get(report, "objects"), (size_t)i);
    assert_matches(object->match, expected[i]);
    assert_matches(json_string_value(json_object_get(json_object_get(reported, "match"), "name")),
                   expected[i]);
    assert_near(json_number_value(json_object_get(reported, "friction")),
                ((double[]){0.6, 0.9, 0.4, 0.8})[i], 1e-9);
    assert_non_null(object->runner_up);
    assert_true(object->runner_up_score < (i < 3 ? object->match_score : 0.5));
    if (i == 3) continue;
    assert_true(object->match_score > 0.8 && !object->is_match_ambiguous);
    assert_near(object->mass, masses[i], 0.01 * masses[i]);
    assert_vec_near(affine_from_rows(object->pose).offset, pose_of(kThings[i]).offset, 1e-3);
  }
  assert_contains(atrest_result_report(result), "left out of the library: known/broken.obj");
  assert_contains(file_text(result, "report.html"), "<td>&#60;red&#62;</td>");
}

static void test_objects_are_matched_without_masks(void** state) {
  Shot* shot = shoot(*state, kThings, 3);
  write_bricks(*state);
  shot->view.mask = NULL;
  shot->scene.object_count = 0;
  const AtrestResult* result = fit(shot);
  assert_int_equal(atrest_result_object_count(result), 3);
  for (int i = 0; i < 3; i++) {
    const AtrestObject* object = atrest_result_object(result, i);
    assert_matches(object->match, object->pose[3] > 0 && object->pose[7] < 0 ? "blue" : "red");
  }
}

static void test_the_cache_changes_nothing_but_the_work(void** state) {
  Sandbox* box = *state;
  Shot* shot = shoot(box, kThings, 1);
  write_box(box, "red", kBrick, kRed);
  const char* cold = file_text(fit(shot), "scene.xml");
  const Paths entries = folder_files(box->arena, "cache/meshes", (const char*[]){".record", NULL});
  assert_int_equal(entries.count, 2);  // its template and its hulls
  struct stat before = {0}, after = {0};
  assert_int_equal(stat(entries.items[0], &before), 0);
  assert_int_equal(rename("known/red.ply", "known/renamed.ply"), 0);
  shot->options.threads = 1;
  assert_string_equal(file_text(fit(shot), "scene.xml"), cold);
  assert_int_equal(stat(entries.items[0], &after), 0);
  assert_int_equal(before.st_ino, after.st_ino);

  assert_int_equal(truncate(entries.items[0], 100) | truncate(entries.items[1], 100), 0);
  assert_string_equal(file_text(fit(shot), "scene.xml"), cold);
  shot->options.cache = "known/renamed.ply";
  const AtrestResult* blocked = fit(shot);
  assert_string_equal(file_text(blocked, "scene.xml"), cold);
  assert_contains(atrest_result_report(blocked), "is not cached");
}

static Digest digest_of_library(Sandbox* box) {
  Digest digest;
  assert_succeeds(box, library_digest(box->arena, kOptions, &digest, &box->error));
  return digest;
}

static void test_the_digest_follows_content_names_and_index(void** state) {
  Sandbox* box = *state;
  write_box(box, "brick", kBrick, kRed);
  Digest digests[4] = {digest_of_library(box)};
  sleep(3);  // only a file that has settled gets a stamp
  write_text("known/README.md", "bricks");
  for (int i = 0; i < 2; i++) assert_true(digests_match(digest_of_library(box), digests[0]));
  assert_int_equal(folder_size("cache/meshes"), 1);
  write_box(box, "brick", kBrick, kBlue);  // of the same size, in the same inode
  digests[1] = digest_of_library(box);
  assert_int_equal(rename("known/brick.ply", "known/block.ply"), 0);
  digests[2] = digest_of_library(box);
  write_text("known/library.json", "{\"density\": 700}");
  digests[3] = digest_of_library(box);
  for (int i = 1; i < 4; i++) assert_false(digests_match(digests[i], digests[i - 1]));
}

static void test_the_objects_of_a_result_serve_as_a_library(void** state) {
  Sandbox* box = *state;
  Shot* earlier = shoot(box, kThings + 1, 2);
  earlier->options.library = NULL;
  earlier->options.texture = true;
  earlier->priors[1].mass = 0.321;
  earlier->priors[1].friction = 0.55;
  assert_int_equal(atrest_result_save(fit(earlier), "out", NULL), ATREST_OK);
  const Thing moved = {"moved", kBrick, kBlue, -0.03, 0.02, 0.7};
  Shot* shot = shoot(box, &moved, 1);
  for (int i = 0; i < 2; i++) {
    shot->options.library = i ? "out" : "out/objects";
    const AtrestResult* result = fit(shot);
    assert_matches(atrest_result_object(result, 0)->match, "third");
    assert_near(atrest_result_object(result, 0)->mass, 0.321, 1e-6);
    assert_contains(atrest_result_report(result), "\"friction\": 0.55");
  }
}

// Its right quarter gets a label of its own.
static Shot* shoot_brick_in_two_masks(Sandbox* box) {
  Shot* shot = shoot(box, &(Thing){"brick", kBrick, kRed, 0, 0, 0.4}, 1);
  write_box(box, "red", kBrick, kRed);
  for (int p = 0; p < PIXELS; p++)
    if (shot->mask[p] && p % WIDTH > WIDTH / 2 + 10) shot->mask[p] = 2;
  shot->scene.object_count = 2;
  return shot;
}

static void test_the_pieces_of_one_object_get_one_copy(void** state) {
  Sandbox* box = *state;
  Observation observation = perceive_shot(shoot_brick_in_two_masks(box));
  observation.has_found_objects = true;
  Library* library = open_library(box);
  const Observation* joined = NULL;
  assert_succeeds(box, library_join_pieces(library, &observation, &joined, &box->error) &&
                           library_match(library, NULL, &observation, &box->error));
  assert_int_equal(
      object_has_mesh(&observation.objects[0]) + object_has_mesh(&observation.objects[1]), 1);
  assert_int_equal(joined ? joined->object_count : 0, 1);
  for (int p = 0; p < PIXELS && joined; p++)
    assert_int_equal(joined->views->label[p], imin(observation.views->label[p], 0));
}

static void test_a_rival_of_another_shape_makes_a_match_ambiguous(void** state) {
  Shot* shot = shoot(*state, &(Thing){"brick", kBrick, kRed, 0, 0, 0}, 1);
  write_box(*state, "red", kBrick, kRed);
  write_box(*state, "twin", kBrick, scale(kRed, 0.98));
  assert_false(match(shot, NULL)->match.is_ambiguous);
  write_wedge(*state);
  const Match found = match(shot, NULL)->match;
  assert_true(found.is_ambiguous);
  assert_true(strcmp(found.name, "wedge") == 0 || strcmp(found.runner_up, "wedge") == 0);
}

static void test_a_match_that_cannot_rest_is_withdrawn(void** state) {
  Shot* shot = shoot(*state, &(Thing){"brick", kBrick, kRed, 0, 0, 0}, 1);
  write_wedge(*state);
  const AtrestResult* result = fit(shot);
  assert_null(atrest_result_object(result, 0)->match);
  assert_matches(atrest_result_object(result, 0)->runner_up, "wedge");
  assert_contains(atrest_result_report(result), "the match is withdrawn");
}

static void test_coloured_light_and_missing_colours_are_allowed_for(void** state) {
  Shot* shot = shoot(*state, kThings, 4);
  write_bricks(*state);
  for (int i = 0; i < 3 * PIXELS; i++)
    shot->color[i] = (uint8_t)(shot->color[i] * ((double[]){0.7, 0.55, 0.4})[i % 3]);
  const ObservedObject* objects = match(shot, NULL);
  const char* expected[] = {"red", "red", "blue", "none"};
  for (int i = 0; i < 4; i++) assert_matches(objects[i].match.name, expected[i]);
  assert_ptr_equal(objects[0].hulls, objects[1].hulls);
  assert_string_equal(objects[0].shape_group, objects[1].shape_group);
  shot->view.color = NULL;
  objects = match(shot, NULL);
  for (int i = 0; i < 3; i++)
    assert_contains("red, blue", objects[i].match.name ? objects[i].match.name : "none");
  assert_null(objects[3].match.name);
}

static void test_skipped_objects_and_those_with_a_mesh_stay_as_they_are(void** state) {
  Shot* shot = shoot(*state, kThings, 3);
  write_bricks(*state);
  shot->priors[1].mesh_file = "known/large_red.ply";
  const ObservedObject* objects = match(shot, (bool[]){true, false, false});
  assert_false(objects[0].match.is_sought || object_has_mesh(&objects[0]));
  assert_false(objects[1].match.is_sought || objects[1].is_exact);
  assert_true(objects[2].is_exact && !objects[2].lacks_pose && objects[2].hull_count == 1);
}

static void test_a_shape_group_gets_one_mesh(void** state) {
  Shot* shot = shoot(*state, kThings, 3);
  write_bricks(*state);
  for (int i = 0; i < 3; i++) shot->priors[i].shape_group = "bricks";
  const ObservedObject* objects = match(shot, NULL);
  assert_matches(objects[0].match.name, "red");
  assert_ptr_equal(objects[0].hulls, objects[1].hulls);
  assert_true(!objects[2].match.name || strcmp(objects[2].match.name, "red") == 0);
  assert_string_equal(objects[0].shape_group, "bricks");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_objects_get_the_mesh_of_their_shape_and_colour),
      SANDBOXED(test_objects_are_matched_without_masks),
      SANDBOXED(test_the_cache_changes_nothing_but_the_work),
      SANDBOXED(test_the_digest_follows_content_names_and_index),
      SANDBOXED(test_the_objects_of_a_result_serve_as_a_library),
      SANDBOXED(test_the_pieces_of_one_object_get_one_copy),
      SANDBOXED(test_a_rival_of_another_shape_makes_a_match_ambiguous),
      SANDBOXED(test_a_match_that_cannot_rest_is_withdrawn),
      SANDBOXED(test_coloured_light_and_missing_colours_are_allowed_for),
      SANDBOXED(test_skipped_objects_and_those_with_a_mesh_stay_as_they_are),
      SANDBOXED(test_a_shape_group_gets_one_mesh),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
