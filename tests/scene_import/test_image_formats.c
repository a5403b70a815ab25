// EXR, PGM, PFM, NPZ, half floats and the rarer kinds of TIFF, and their limits.
#include <unistd.h>

#include "core/text.h"
#include "scene_import/formats/image_file.h"
#include "scene_import/image_files.h"

enum { WIDTH = 21, HEIGHT = 19, PIXELS = WIDTH * HEIGHT };

static bool read_as(Sandbox* box, const char* name, ImageRole role, Image* image) {
  return image_read(NULL, box->arena, box->arena, name, role, image, &box->error);
}

static Image image_of(Sandbox* box, const char* name, ImageRole role) {
  Image image;
  assert_succeeds(box, read_as(box, name, role, &image));
  return image;
}

static void assert_no_depth(Sandbox* box, const char* name, const char* cause) {
  assert_refused(box, read_as(box, name, IMAGE_DEPTH, &(Image){0}), cause);
}

// Whole numbers, which every type holds.
static float* ramp(Sandbox* box, int first) {
  float* values = NEW(box->arena, float, PIXELS);
  for (int i = 0; i < PIXELS; i++) values[i] = (float)(first + i);
  return values;
}

static void assert_ramp(Sandbox* box, const char* name, int first, int bits, bool is_float) {
  const Image image = image_of(box, name, IMAGE_DEPTH);
  assert_true(image.width == WIDTH && image.height == HEIGHT && image.is_float == is_float);
  assert_int_equal(image.bits, bits);
  assert_memory_equal(image.depth, ramp(box, first), PIXELS * sizeof(float));
}

static void assert_truncations_refused(Sandbox* box, const char* name) {
  const Bytes whole = read_bytes(box, name);
  for (size_t size = 4; size < whole.size; size += 3) {
    Arena* arena = arena_child(box->arena);
    assert_refused(box,
                   image_decode(arena, arena, (Bytes){whole.data, size}, IMAGE_DEPTH, &(Image){0},
                                &box->error),
                   "truncated");
    arena_release(arena);
  }
}

// ---- EXR

static void exr_depth_is_found_under_each_programs_name(void** state) {
  const float *depth = ramp(*state, 500), *other = ramp(*state, 1),
              *zero = NEW(((Sandbox*)*state)->arena, float, PIXELS);
  const exr_pixel_type_t half = EXR_PIXEL_HALF, single = EXR_PIXEL_FLOAT;
  const struct {
    int bits;
    ExrChannel channels[6];
  } files[] = {
      {32, {{"Z", EXR_PIXEL_UINT, depth}}},
      {16, {{"Y", half, depth}}},
      {32, {{"depth.V", single, depth}}},
      {16, {{"R", half, depth}, {"G", half, depth}, {"B", half, depth}, {"A", half, other}}},
      {32, {{"R", single, depth}, {"G", single, zero}, {"B", single, zero}}},
      {32, {{"R", half, other}, {"G", half, zero}, {"B", half, zero}, {"Z", single, depth}}},
      {32,
       {{"View.Combined.R", half, other},
        {"View.Depth.Z", single, depth},
        {"View.Normal.Z", single, other}}}};
  for (size_t i = 0; i < 2 * sizeof files / sizeof *files; i++) {
    write_exr("a.exr", WIDTH, HEIGHT, i % 2 ? 8 : 0, files[i / 2].channels);
    assert_ramp(*state, "a.exr", 500, files[i / 2].bits, i >= 2);
  }
  assert_truncations_refused(*state, "a.exr");
  assert_ramp(*state, "a.exr:View.Normal", 1, 32, true);
  assert_refused(*state, read_as(*state, "a.exr", IMAGE_COLOR, &(Image){0}), "save it as PNG");

  write_exr("a.exr", WIDTH, HEIGHT, 0,
            (ExrChannel[]){{"near", half, other}, {"far", half, depth}, {0}});
  assert_no_depth(*state, "a.exr", "it has \"far\", \"near\"; name one after a colon");
  assert_ramp(*state, "a.exr:far", 500, 16, true);
  write_exr("a.exr", WIDTH, HEIGHT, 0,
            (ExrChannel[]){{"R", half, other}, {"G", half, depth}, {"B", half, zero}, {0}});
  assert_no_depth(*state, "a.exr", "colour-mapped preview");
}

static void the_sky_is_no_reading(void** state) {
  write_exr("a.exr", 3, 1, 0,
            (ExrChannel[]){{"Z", EXR_PIXEL_FLOAT, (float[]){1e10F, INFINITY, 70000}}, {0}});
  assert_memory_equal(image_of(*state, "a.exr", IMAGE_DEPTH).depth, ((float[]){0, 0, 70000}), 12);
  const uint16_t halves[] = {0x7bff, 0x7c00, 0x7e00, 0xbc00, 0x3a00, 0x0001};
  write_array(*state, "a.npy", "<f2", "2, 3", halves, sizeof halves);
  assert_memory_equal(image_of(*state, "a.npy", IMAGE_DEPTH).depth,
                      ((float[]){0, 0, 0, 0, 0.75F, 0x1p-24F}), 24);
}

// ---- PGM and PFM

static void write_headed(Sandbox* box, const char* header, const void* samples, size_t size) {
  Text file = {.arena = box->arena};
  text_add(&file, header);
  text_add_bytes(&file, samples, size);
  write_bytes("a", (Bytes){file.data, file.size});
}

static void pgm_is_big_endian_or_text(void** state) {
  Sandbox* box = *state;
  enum { FIRST = 0x0a0a };  // the first sample looks like line ends
  uint8_t wide[2 * PIXELS];
  Text digits = {.arena = box->arena};
  for (int i = 0; i < PIXELS; i++) {
    wide[2 * i] = (uint8_t)((FIRST + i) >> 8);
    wide[2 * i + 1] = (uint8_t)(FIRST + i);
    text_format(&digits, i % 7 ? " %d" : " # row\r\n%d", FIRST + i);
  }
  const char* headers[] = {"P5 21 19 4095 ", "P5\r\n21 19\r\n65535\r\n",
                           "P5\n# 1 2 3\n21#x\n19\n65535\n"};
  for (int i = 0; i < 3; i++) {
    write_headed(box, headers[i], wide, sizeof wide);
    assert_ramp(box, "a", FIRST, 16, false);
  }
  assert_truncations_refused(box, "a");
  write_headed(box, "P2\n21 19\n65535", digits.data, digits.size);
  assert_ramp(box, "a", FIRST, 16, false);
  write_headed(box, "P5 21 19 255\n", wide, sizeof wide);
  assert_no_depth(box, "a", "longer than its header says");
  write_headed(box, "P6 1 1 255\n", "abc", 3);
  assert_memory_equal(image_of(box, "a", IMAGE_COLOR).rgb, "abc", 3);
}

static void pfm_starts_at_the_bottom_in_either_byte_order(void** state) {
  const float* depth = ramp(*state, 500);
  for (int is_big = 0; is_big < 2; is_big++) {
    uint8_t bytes[4 * PIXELS];
    for (int i = 0; i < PIXELS; i++) {
      uint32_t bits;
      memcpy(&bits, &depth[(HEIGHT - 1 - i / WIDTH) * WIDTH + i % WIDTH], 4);
      for (int b = 0; b < 4; b++) bytes[4 * i + b] = (uint8_t)(bits >> 8 * (is_big ? 3 - b : b));
    }
    write_headed(*state, is_big ? "Pf\n21 19\n1.0\n" : "Pf\n21 19\n-1.000000\n", bytes,
                 sizeof bytes);
    assert_ramp(*state, "a", 500, 32, true);
  }
}

// ---- NPZ

static void an_npz_gives_the_array_that_suits_or_is_named(void** state) {
  Sandbox* box = *state;
  const char* names[] = {"arr_0.npy", "arr_1.npy", "depth_image.npy", "masks.npy"};
  for (int i = 0; i < 4; i++)
    write_array(box, names[i], "<f4", "19, 21, 1", ramp(box, 100 * (i + 1)), 4 * PIXELS);
  write_array(box, "K.npy", "<f4", "3, 3", ramp(box, 0), 36);
  for (int is_deflated = 0; is_deflated < 2; is_deflated++) {
    write_npz("a.npz", is_deflated, (const char*[]){"K.npy", names[0], NULL});
    assert_ramp(box, "a.npz", 100, 32, true);
    write_npz("a.npz", is_deflated, (const char*[]){names[0], names[2], names[3], NULL});
    assert_ramp(box, "a.npz", 300, 32, true);
    assert_int_equal(image_of(box, "a.npz", IMAGE_LABELS).values[0], 400);
  }
  assert_truncations_refused(box, "a.npz");
  write_npz("a.npz", false, (const char*[]){names[2], NULL});
  assert_refused(box, read_as(box, "a.npz", IMAGE_LABELS, &(Image){0}), "it has \"depth_image\"");
  const Bytes whole = read_bytes(box, "a.npz");
  char* altered = COPY(box->arena, char, whole.data, whole.size);
  altered[whole.size - 200] ^= 1;
  write_bytes("a.npz", (Bytes){altered, whole.size});
  assert_no_depth(box, "a.npz", "CRC");

  write_npz("a.npz", true, (const char*[]){names[0], names[1], NULL});
  assert_no_depth(box, "a.npz", "it has \"arr_0\", \"arr_1\"; name one after a colon");
  assert_no_depth(box, "a.npz:depth", "has no single array \"depth\"");
  assert_ramp(box, "a.npz:arr_1", 200, 32, true);
  write_json(
      box, "scene.json",
      "{'atrest': 1, 'objects': 'auto', 'views': [{'cloud': 'a.pcd', 'mask': 'a.npz:arr_1'}]}");
  Paths files;
  assert_succeeds(box,
                  import_files(box->arena, "scene.json", (ImportOptions){0}, &files, &box->error));
  assert_string_equal(files.items[1], "a.npz");
}

// ---- TIFF

static void tiff_has_few_bits_a_palette_or_white_for_zero(void** state) {
  for (int bits = 1; bits <= 8; bits *= 2) {
    const int white = (1 << bits) - 1;
    uint8_t ids[PIXELS], dark[PIXELS];
    for (int i = 0; i < PIXELS; i++) {
      ids[i] = (uint8_t)(i % 3 ? 0 : i % 16 & white);
      dark[i] = (uint8_t)(i % 3 ? white : 0);
    }
    for (int model = PHOTOMETRIC_MINISWHITE; model <= PHOTOMETRIC_PALETTE; model++) {
      if (model == PHOTOMETRIC_RGB) continue;
      write_tiff(*state, "a.tif", (TiffLayout){WIDTH, HEIGHT, 1, bits, .model = model}, ids);
      const Image labels = image_of(*state, "a.tif", IMAGE_LABELS);
      for (int i = 0; i < PIXELS; i++) assert_int_equal(labels.values[i], ids[i]);
    }
    assert_memory_equal(image_of(*state, "a.tif", IMAGE_COLOR).rgb + 9,
                        ((uint8_t[]){200, 10 * ids[3], 30}), 3);

    write_tiff(*state, "a.tif",
               (TiffLayout){WIDTH, HEIGHT, 1, bits, .model = PHOTOMETRIC_MINISWHITE}, dark);
    const Image mask = image_of(*state, "a.tif", IMAGE_SILHOUETTE),
                labels = image_of(*state, "a.tif", IMAGE_LABELS);
    for (int i = 0; i < PIXELS; i++)
      assert_true(mask.values[i] == !dark[i] && labels.values[i] == white - dark[i]);
    assert_int_equal(image_of(*state, "a.tif", IMAGE_COLOR).rgb[0], 255);
    const Image depth = image_of(*state, "a.tif", IMAGE_DEPTH);
    assert_true(depth.bits == bits && depth.depth[1] == (float)white);
  }
  write_tiff(*state, "a.tif", (TiffLayout){2, 1, 1, 1, PHOTOMETRIC_MINISWHITE, "tifffile.py"},
             (uint8_t[]){1, 0});
  assert_int_equal(image_of(*state, "a.tif", IMAGE_SILHOUETTE).values[0], 1);
}

// ---- Limits

static void assert_no_masks(Sandbox* box, const char* name, const char* cause) {
  const ImageQuery query = {IMAGE_LABELS, .width = 320, .height = 240};
  assert_refused(box, image_file_read(NULL, box->arena, name, query, &(ImageFile){0}, &box->error),
                 cause);
}

static void what_is_past_a_limit_is_refused_by_its_header(void** state) {
  static const char* const kArrays[][3] = {
      {"|b1", "20000, 20000", "over the limit of 64 megapixels"},
      {"|b1", "1000000000000, 240, 320", "over 4096 masks"},
      {"|b1", "500, 1440, 1920", "1000 megapixels in all"},
      {"<f8", "4000, 240, 320", "unpacks to 2458 MB"},
      {"|b1", "0, 240, 320", "holds no masks"},
      {"|b1", "2, 3, 240, 320", "has 4 axes"}};
  Sandbox* box = *state;
  for (size_t i = 0; i < sizeof kArrays / sizeof *kArrays; i++) {
    write_array(box, "a.npy", kArrays[i][0], kArrays[i][1], "", 0);
    write_npz("a.npz", true, (const char*[]){"a.npy", NULL});
    assert_no_masks(box, "a.npz", kArrays[i][2]);
    assert_int_equal(truncate("a.npy", 900 << 20), 0);
    assert_no_masks(box, "a.npy", kArrays[i][2]);
  }
  write_array(box, "a.npy", "|b1", "2, 2", ramp(box, 0), PIXELS);
  write_npz("a.npz", true, (const char*[]){"a.npy", NULL});
  assert_no_masks(box, "a.npz", "its sizes disagree");

  static const char* const kStarts[][2] = {{"P5 20000 20000 255 ", "64 megapixels"},
                                           {"Pf 9000 9000 -1 ", "64 megapixels"},
                                           {"PK\3\4", "limit of 128 MB"},
                                           {"\x76\x2f\x31\x01", "limit of 128 MB"},
                                           {"{", "limit of 64 MB"}};
  for (size_t i = 0; i < sizeof kStarts / sizeof *kStarts; i++) {
    write_text("a", kStarts[i][0]);
    assert_int_equal(truncate("a", 900 << 20), 0);
    assert_no_masks(box, "a", kStarts[i][1]);
  }
  write_tiff(box, "a.tif", (TiffLayout){1, 1, 4097, 1, .model = PHOTOMETRIC_MINISBLACK},
             NEW(box->arena, uint8_t, 4097));
  assert_no_masks(box, "a.tif", "over 4096 masks");
}

static void an_exr_past_a_limit_is_refused_by_its_header(void** state) {
  Sandbox* box = *state;
  write_exr("a.exr", WIDTH, HEIGHT, 0, (ExrChannel[]){{"Z", EXR_PIXEL_HALF, ramp(box, 1)}, {0}});
  const Bytes whole = read_bytes(box, "a.exr");
  Text file = {.arena = box->arena};
  text_add_bytes(&file, whole.data, 8);
  for (int i = 0; i < 300; i++) {
    text_format(&file, "note%d%cstring%c%c%c%c%c%1024s", i, 0, 0, 0, 4, 0, 0, "");
  }
  text_add_bytes(&file, whole.data + 8, whole.size - 8);
  write_bytes("b.exr", (Bytes){file.data, file.size});
  assert_no_depth(box, "b.exr", "header of over 256 kB");

  char* data = COPY(box->arena, char, whole.data, whole.size);
  char* window = data;
  while (memcmp(window, "displayWindow\0box2i", 20) != 0) window++;
  window[20 + 4 + 9] = window[20 + 4 + 13] = 0x70;  // the second bytes of its right and its bottom
  write_bytes("b.exr", (Bytes){data, whole.size});
  assert_no_depth(box, "b.exr", "over the limit of 64 megapixels");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      SANDBOXED(exr_depth_is_found_under_each_programs_name),
      SANDBOXED(the_sky_is_no_reading),
      SANDBOXED(pgm_is_big_endian_or_text),
      SANDBOXED(pfm_starts_at_the_bottom_in_either_byte_order),
      SANDBOXED(an_npz_gives_the_array_that_suits_or_is_named),
      SANDBOXED(tiff_has_few_bits_a_palette_or_white_for_zero),
      SANDBOXED(what_is_past_a_limit_is_refused_by_its_header),
      SANDBOXED(an_exr_past_a_limit_is_refused_by_its_header),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
