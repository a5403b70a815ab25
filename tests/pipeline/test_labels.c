// The files of the labels that perception found: they read back, and a user's edit is never lost.
#include <string.h>

#include "harness/sandbox.h"
#include "pipeline/result.h"
#include "pipeline/store/label_files.h"
#include "pipeline/store/record.h"
#include "scene_import/formats/cloud_file.h"
#include "scene_import/formats/image.h"

enum { WIDTH = 31, HEIGHT = 17, PIXELS = WIDTH * HEIGHT };

// Each view shows every label in turn, starting from another.
static Observation with_views(Arena* arena, int view_count, int object_count) {
  View* views = NEW(arena, View, view_count);
  for (int v = 0; v < view_count; v++) {
    views[v] =
        (View){.camera = {.width = WIDTH, .height = HEIGHT}, .label = NEW(arena, int16_t, PIXELS)};
    for (int i = 0; i < PIXELS; i++)
      views[v].label[i] = (int16_t)(LABEL_IGNORED + (i + v) % (object_count - LABEL_IGNORED));
  }
  return (Observation){.views = views, .view_count = view_count, .object_count = object_count};
}

// A result with the labels of so many views.
static AtrestResult* result_of(Sandbox* box, int view_count) {
  AtrestResult* result = result_create(box->arena);
  const Observation observation = with_views(box->arena, view_count, 3);
  if (view_count) result_add_files(result, label_files(&result->arena, &observation, NULL));
  result_add_text(result, SCENE_FILE, "<mujoco/>");
  return result;
}

static bool save(Sandbox* box, const AtrestResult* result) {
  Arena scratch = {0};
  const bool saved = result_save(&scratch, result, NULL, "out", &box->error);
  arena_release(&scratch);
  return saved;
}

static Bytes read_bytes(Sandbox* box, const char* path) {
  Bytes bytes;
  assert_succeeds(box, file_read(box->arena, path, &bytes, &box->error));
  return bytes;
}

static void test_an_image_reads_back_with_few_objects_and_with_many(void** state) {
  Sandbox* box = *state;
  const int counts[] = {3, 255, 256, 500};
  for (int k = 0; k < 4; k++) {
    const Observation observation = with_views(box->arena, 2, counts[k]);
    const Files files = label_files(box->arena, &observation, NULL);
    assert_int_equal(files.count, 2);
    assert_string_equal(files.items[1].path, "labels1.png");
    const Bytes bytes = {files.items[1].data, files.items[1].size};
    Image image;
    assert_succeeds(box,
                    image_decode(box->arena, box->arena, bytes, IMAGE_LABELS, &image, &box->error));
    assert_true(image.width == WIDTH && image.height == HEIGHT && label_file_is_intact(bytes));
    for (int i = 0; i < PIXELS; i++) {
      const int label = observation.views[1].label[i];
      assert_int_equal(image.values[i], label < 0 ? 0 : label + 1);
    }
  }
}

static void test_an_image_has_the_rows_of_the_users_cloud(void** state) {
  Sandbox* box = *state;
  const Observation observation = with_views(box->arena, 1, 500);
  observation.views->is_flipped = true;
  const AtrestFile file = label_files(box->arena, &observation, NULL).items[0];
  Image image;
  assert_succeeds(box, image_decode(box->arena, box->arena, (Bytes){file.data, file.size},
                                    IMAGE_LABELS, &image, &box->error));
  assert_int_equal(image.values[PIXELS - 1], observation.views->label[WIDTH - 1] + 1);
}

static void test_a_cloud_reads_back_with_each_point_once(void** state) {
  Sandbox* box = *state;
  Vec3 points[] = {{0.1, 0.2, 0.3}, {0.4, 0.5, 0.6}, {-0.7, 0.8, 0.9}};
  ObservedObject objects[] = {{.cloud = {points, NULL, 1}}, {.cloud = {points + 1, NULL, 1}}};
  const Observation observation = {.objects = objects, .object_count = 2, .viewpoint = {1, 2, 3}};
  AtrestResult* result = result_create(box->arena);
  result_add_files(result, label_files(&result->arena, &observation, &(Cloud){points, NULL, 3}));
  assert_succeeds(box, save(box, result));

  CloudFile cloud;
  assert_succeeds(box, cloud_read(NULL, box->arena, "out/labels.ply", &cloud, &box->error));
  assert_int_equal(cloud.width, 3);
  assert_near(distance(cloud.sensor.offset, observation.viewpoint), 0, 1e-6);
  for (int i = 0; i < 3; i++) {
    assert_near(distance(cloud.points[i], points[i]), 0, 1e-6);
    assert_int_equal(cloud.labels[i], (i + 1) % 3);
  }
  assert_succeeds(box, save(box, result_of(box, 1)));
  assert_false(path_exists("out/labels.ply"));
}

static void test_labels_that_nobody_edited_go_with_their_result(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, result_of(box, 2)) && save(box, result_of(box, 1)));
  assert_true(path_exists("out/labels0.png") && !path_exists("out/labels1.png"));

  AtrestResult* from_them = result_of(box, 0);
  PUSH(box->arena, from_them->inputs, path_canonical(box->arena, "out/labels0.png"));
  assert_succeeds(box, save(box, from_them));
  assert_true(path_exists("out/labels0.png"));
  assert_succeeds(box, save(box, result_of(box, 0)));
  assert_int_equal(folder_size("out"), 1);
}

// The edit keeps the file's comment, as many editors do.
static void test_edited_labels_are_neither_replaced_nor_deleted(void** state) {
  Sandbox* box = *state;
  assert_succeeds(box, save(box, result_of(box, 1)));
  const Bytes ours = read_bytes(box, "out/labels0.png");
  char* edited = COPY(box->arena, char, ours.data, ours.size);
  edited[ours.size - 20] ^= 1;
  assert_succeeds(box, file_replace("out/labels0.png", edited, ours.size, &box->error));

  assert_false(save(box, result_of(box, 2)));
  assert_contains(box->error.message, "out/labels0.png: has been edited");
  assert_int_equal(folder_size("out"), 2);
  assert_succeeds(box, save(box, result_of(box, 0)));
  assert_memory_equal(read_bytes(box, "out/labels0.png").data, edited, ours.size);
}

static void test_a_record_keeps_them(void** state) {
  Sandbox* box = *state;
  const AtrestResult* result = result_of(box, 1);
  for (int embeds = 0; embeds < 2; embeds++) {
    const AtrestFile record = record_make(box->arena, RECORD_FILE, result, (Digest){0}, embeds);
    Arena scratch = {0};
    assert_succeeds(box, result_save(&scratch, result, &record, "out", &box->error));
    arena_release(&scratch);
    AtrestResult* read = result_create(box->arena);
    assert_true(record_read("out", RECORD_FILE, (Digest){0}, read));
    assert_string_equal(read->files.items[0].path, "labels0.png");
    assert_true(
        label_file_is_intact((Bytes){read->files.items[0].data, read->files.items[0].size}));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(test_an_image_reads_back_with_few_objects_and_with_many),
      SANDBOXED(test_an_image_has_the_rows_of_the_users_cloud),
      SANDBOXED(test_a_cloud_reads_back_with_each_point_once),
      SANDBOXED(test_labels_that_nobody_edited_go_with_their_result),
      SANDBOXED(test_edited_labels_are_neither_replaced_nor_deleted),
      SANDBOXED(test_a_record_keeps_them)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
