// Masks in COCO's JSON.
#include "core/text.h"
#include "scene_import/formats/image_file.h"
#include "scene_import/masked_shot.h"

// One box's run lengths, as a JSON object.
static const char* runs(const Shot* shot, int box) {
  Text text = {.arena = shot->box->arena};
  text_add(&text, "{'size': [120, 160], 'counts': [");
  int start = 0;
  for (int i = 0, value = 0; i < shot->pixels; i++) {
    if ((shot->labels[i % 120 * 160 + i / 120] == box + 1) == value) continue;
    text_format(&text, "%d, ", i - start);
    start = i;
    value = !value;
  }
  text_format(&text, "%d]}", shot->pixels - start);
  return text.data;
}

// Writes m.json, with the boxes' run lengths in place of A and B.
static void write_coco(const Shot* shot, const char* pattern) {
  Text text = {.arena = shot->box->arena};
  for (const char* c = pattern; *c; c++) {
    if (*c == 'A' || *c == 'B') {
      text_add(&text, runs(shot, *c - 'A'));
    } else {
      text_add_bytes(&text, c, 1);
    }
  }
  write_json(shot->box, "m.json", text.data);
}

#define ANNOTATIONS                                                                       \
  "'annotations': [{'segmentation': B, 'image_id': 1}, {'image_id': 2, 'category_id': 7," \
  " 'segmentation': A, 'iscrowd': 0}, {'image_id': 2, 'category_id': 7, 'segmentation': B}]"

static void each_layout_gives_the_masks_of_this_image(void** state) {
  static const char* const kFiles[][2] = {
      {"{'images': [{'id': 1, 'file_name': 'x.jpg'}, {'id': 2, 'file_name': "
       "'rgb/000012.jpg'}], " ANNOTATIONS
       ", 'categories': [{'id': 1, 'name': 'x'}, {'id': 7, 'name': 'caf\\u00e9 ]'}]}",
       "café ]_2"},
      {"\xef\xbb\xbf{\r\n" ANNOTATIONS ", 'images': [{'id': 1, 'width': 80, 'height': 80}, {'id': "
       "2, 'width': 160, 'height': 120}]}\r\n",
       "object_2"},
      {"[{'image_id': 12, 'segmentation': A, 'score': 0.9}, {'image_id': 1, 'segmentation': A}, "
       "{'image_id': 12, 'segmentation': B}]",
       "object_2"},
      {"[{'segmentation': A, 'area': 3, 'bbox': [1, 2, 3, 4]}, {'segmentation': B}]", "object_2"},
      {"{'image': {'image_id': 4}, 'annotations': [{'segmentation': A}, {'segmentation': B, "
       "'class_name': 'world'}]}",
       "world_2"},
      {"[{'segmentation': A, 'iscrowd': 1}, {'segmentation': B, 'iscrowd': 1}]", "object_2"},
      {"[A, B]", "object_2"}};
  Shot* shot = masked_shot(state);
  for (size_t i = 0; i < sizeof kFiles / sizeof *kFiles; i++) {
    write_coco(shot, kFiles[i][0]);
    assert_succeeds(*state, import_flags(shot, "m.json", NULL));
    assert_true(wrong_pixels(shot) == 0 && !*shot->warnings);
    assert_string_equal(shot->seen.views->proposals[1].name, kFiles[i][1]);
    assert_succeeds(*state, import_listed(shot, "m.json", "1", "2"));
    assert_int_equal(wrong_pixels(shot), 0);
  }
}

static void utf16_is_read(void** state) {
  Shot* shot = masked_shot(state);
  write_coco(shot, "[A, B]");
  const Bytes text = read_bytes(*state, "m.json");
  uint8_t* wide = arena_alloc(shot->box->arena, text.size + 1, 2);
  wide[0] = 0xff;
  wide[1] = 0xfe;
  for (size_t i = 0; i < text.size; i++) wide[2 * i + 2] = (uint8_t)text.data[i];
  write_bytes("m.json", (Bytes){(char*)wide, 2 * text.size + 2});
  assert_succeeds(*state, import_flags(shot, "m.json", NULL));
  assert_int_equal(wrong_pixels(shot), 0);
}

static void an_image_that_is_left_open_is_chosen_after_a_colon(void** state) {
  Shot* shot = masked_shot(state);
  write_coco(shot,
             "{'images': [{'id': 1, 'file_name': 'a/x.jpg'}, {'id': 2, 'file_name': "
             "'b/x.jpg'}], " ANNOTATIONS "}");
  assert_refused(*state, import_flags(shot, "m.json", NULL),
                 "it has \"a/x.jpg\", \"b/x.jpg\"; name one after a colon");
  assert_refused(*state, import_flags(shot, "m.json:x.jpg", NULL), "has no single image \"x.jpg\"");
  assert_succeeds(*state, import_flags(shot, "m.json:b/x.jpg", NULL));
  assert_int_equal(wrong_pixels(shot), 0);
  assert_succeeds(*state, import_listed(shot, "m.json:2", "1", "2"));
  assert_int_equal(wrong_pixels(shot), 0);
}

static void a_crowd_is_ignored(void** state) {
  Shot* shot = masked_shot(state);
  write_coco(shot, "[{'segmentation': A}, {'segmentation': B, 'iscrowd': 1}]");
  assert_succeeds(*state, import_flags(shot, "m.json", NULL));
  assert_contains(shot->warnings, "\"object_2\" is a crowd");
  assert_int_equal(shot->seen.views->proposal_count, 1);
  for (int i = 0; i < shot->pixels; i++)
    assert_true((shot->seen.views->label[i] == LABEL_IGNORED) == (shot->labels[i] == 2));
}

// The one mask of a file, with a view of 6 by 4 pixels.
static bool draw(Sandbox* box, const char* text, Image* image) {
  write_json(box, "m.json", text);
  const ImageQuery query = {IMAGE_LABELS, .width = 6, .height = 4};
  ImageFile file;
  return image_file_read(NULL, box->arena, "m.json", query, &file, &box->error) &&
         image_file_mask(box->arena, &file, 0, image, &box->error);
}

static void compressed_runs_are_those_of_pycocotools(void** state) {
  static const int kRows[6][2] = {{0, 0}, {3, 38}, {10, 12}, {0, 40}, {5, 25}, {0, 0}};
  Image image = {0};
  assert_succeeds(*state,
                  draw(*state, "{'size': [40, 6], 'counts': '[1S1<oN`0V1YO\\\\Ob1'}", &image));
  for (int i = 0; i < image.width * image.height; i++)
    assert_int_equal(image.values[i], i / 6 >= kRows[i % 6][0] && i / 6 < kRows[i % 6][1]);
  assert_true(image.width == 6 && image.height == 40);
}

static void polygons_hold_the_pixels_whose_centres_they_do(void** state) {
  static const char* const kShapes[][2] = {
      {"[[1,1, 4,1, 4,3, 1,3]]", "...... .###.. .###.. ......"},
      {"[0,0, 4.2,0, 0,4.2]", "####.. ###... ##.... #....."},
      {"[[-9,-9], [2,-9], [2,1], [-9,1]]", "##.... ...... ...... ......"},
      {"[[0,0, 3,0, 3,2, 0,2], [2,1, 2,4, 6.2,4, 6.2,1], [1,1]]", "###... ###### ..#### ..####"},
      {"[[0,0, 6,0, 6,4, 0,4, 0,0, 2,1, 4,1, 4,3, 2,3, 2,1]]", "###### ##..## ##..## ######"}};
  Sandbox* box = *state;
  for (size_t s = 0; s < sizeof kShapes / sizeof *kShapes; s++) {
    Image image = {0};
    assert_succeeds(
        box, draw(box, arena_format(box->arena, "[{'segmentation': %s}]", kShapes[s][0]), &image));
    char shown[] = "...... ...... ...... ......";
    for (int i = 0; i < image.width * image.height; i++)
      shown[i + i / 6] = image.values[i] ? '#' : '.';
    assert_string_equal(shown, kShapes[s][1]);
  }
}

static const char* repeated(Sandbox* box, const char* start, const char* part, int count,
                            const char* end) {
  Text text = {.arena = box->arena};
  text_add(&text, start);
  for (int i = 0; i < count; i++) text_add(&text, part);
  text_add(&text, end);
  return text.data;
}

static void wrong_and_oversized_annotations_are_named(void** state) {
  Sandbox* box = *state;
  const char* const cases[][2] = {
      {"{'size': [4, 6], 'counts': [4294967295, 25]}", "do not add up to its 6x4 pixels"},
      {"{'size': [4, 6], 'counts': [30, -6]}", "do not add up"},
      {"{'size': [4, 6], 'counts': [3, 4]}", "do not add up"},
      {"{'size': [4, 6], 'counts': 'oooooooooooooooo0'}", "do not add up"},
      {"{'size': [1e9, 1e9], 'counts': [1]}", "over the limit of 64 megapixels"},
      {"[{'bbox': [1, 1, 2, 2], 'segmentation': []}]", "boxes are no masks"},
      {"[]", "holds no masks"},
      {"[{'segmentation': [[1,1, 4,1, 4,3]]}", "truncated"},
      {"[{'segmentation': [[1,1, 4,1, 4]]}]", "neither RLE nor polygons"},
      {"[{'segmentation': [[1,1, 4,1, 4,NaN]]}]", "neither RLE nor polygons"},
      {"[{'segmentation': [[0.1,0.1, 0.9,0.1, 0.5,0.8]]}]", "not in shares of the image"},
      {"[{'segmentation': [[1,1, 40,1, 4,3]]}]", "reaches to 40, 3, outside of 6x4"},
      {"[{'scene_id': 1, 'counts': [24], 'size': [4, 6]}, {'scene_id': 2, 'counts': [24], 'size': "
       "[4, 6]}]",
       "several \"scene_id\""},
      {repeated(box, "[{'segmentation': [[", "1,0,5,4,", 100, "1,1]]}]"), "too intricate"},
      {repeated(box, "[{'segmentation': [[", "1,2,", 300000, "1,1]]}]"), "over the limit of 1 MB"},
      {repeated(box, "[", "{'counts': [24]},", 4097, "{}]"), "over 4096 masks"},
      {repeated(box, "{'images': [", "{},", 200001, "{}]}"), "over 200000 images"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    assert_refused(box, draw(box, cases[i][0], &(Image){0}), cases[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(each_layout_gives_the_masks_of_this_image),
      SANDBOXED(utf16_is_read),
      SANDBOXED(an_image_that_is_left_open_is_chosen_after_a_colon),
      SANDBOXED(a_crowd_is_ignored),
      SANDBOXED(compressed_runs_are_those_of_pycocotools),
      SANDBOXED(polygons_hold_the_pixels_whose_centres_they_do),
      SANDBOXED(wrong_and_oversized_annotations_are_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
