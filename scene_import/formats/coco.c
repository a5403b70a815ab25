// Finds the annotations of one image. coco_draw.c turns each into pixels.
#include "scene_import/formats/coco.h"

#include <math.h>
#include <string.h>

#include "core/json.h"
#include "core/text.h"
#include "scene_import/formats/json_scan.h"
#include "scene_import/formats/parts.h"
#include "scene_import/formats/text.h"
#include "scene_import/limits.h"

// No name or id is longer.
enum { MOST_TEXT_BYTES = 4096 };

typedef struct {
  const char *id, *name;  // either may be NULL
  double width, height;   // 0 if the file states none
} Picture;

typedef LIST(Picture) Pictures;

static bool is_utf16(Bytes bytes) {
  return bytes_start_with(bytes, "\xff\xfe") || bytes_start_with(bytes, "\xfe\xff");
}

bool is_coco(Bytes bytes) {
  if (is_utf16(bytes)) return true;
  bytes = trim(bytes_skip_bom(bytes));
  return bytes_start_with(bytes, "{") || bytes_start_with(bytes, "[");
}

// ---- Values

// Ids are numbers or strings, and are compared as they are written.
static Bytes unquoted(Bytes value) {
  return value.size >= 2 && value.data[0] == '"' ? (Bytes){value.data + 1, value.size - 2} : value;
}

static bool is_id(Bytes value, const char* id) {
  value = unquoted(value);
  return id && strncmp(value.data, id, value.size) == 0 && strlen(id) == value.size;
}

static const char* id_of(Arena* arena, Bytes value) {
  return value.size && value.size <= MOST_TEXT_BYTES ? bytes_text(arena, unquoted(value)) : NULL;
}

static const char* text_of(Arena* arena, Bytes value) {
  if (!bytes_start_with(value, "\"") || value.size > MOST_TEXT_BYTES) return NULL;
  if (!memchr(value.data, '\\', value.size)) return id_of(arena, value);
  char* text = NEW(arena, char, value.size);
  json_t* string = json_loadb(value.data, value.size, JSON_DECODE_ANY, NULL);
  if (!string) return NULL;
  memcpy(text, json_string_value(string), json_string_length(string));
  json_decref(string);
  return text;
}

static double count_of(Bytes value) {
  double number = 0;
  return word_number(value, &number) && number > 0 && number == floor(number) ? number : 0;
}

// ---- The image

static bool add_picture(Arena* arena, Pictures* pictures, Picture picture, Error* error) {
  if (pictures->count == MAX_COCO_IMAGES) {
    return FAIL(error, ERROR_INPUT, "lists over %d images; save the annotations of this one alone",
                MAX_COCO_IMAGES);
  }
  PUSH(arena, *pictures, picture);
  return true;
}

static Picture read_picture(Arena* arena, Bytes entry) {
  return (Picture){id_of(arena, json_scan_member(entry, "id")),
                   text_of(arena, json_scan_member(entry, "file_name")),
                   count_of(json_scan_member(entry, "width")),
                   count_of(json_scan_member(entry, "height"))};
}

// A data set lists its images. Results only carry their ids, and are grouped by them as a rule.
static bool list_pictures(Arena* arena, Bytes images, Bytes annotations, Pictures* pictures,
                          Error* error) {
  for (Bytes rest = json_scan_inside(images); rest.size;)
    if (!add_picture(arena, pictures, read_picture(arena, json_scan_next(&rest)), error))
      return false;
  for (Bytes rest = pictures->count ? bytes_of("") : annotations; rest.size;) {
    const Bytes id = json_scan_member(json_scan_next(&rest), "image_id");
    if (!id.size) break;
    if (pictures->count && is_id(id, pictures->items[pictures->count - 1].id)) continue;
    if (!add_picture(arena, pictures, (Picture){.id = id_of(arena, id)}, error)) return false;
  }
  return true;
}

// Whether the shorter path is the end of the longer one.
static bool paths_end_alike(const char* a, const char* b) {
  if (strlen(a) < strlen(b)) return paths_end_alike(b, a);
  const char* end = a + strlen(a) - strlen(b);
  return strcmp(end, b) == 0 && (end == a || end[-1] == '/' || end[-1] == '\\');
}

static size_t stem_length(const char* name) {
  const char* dot = strrchr(name, '.');
  return dot ? (size_t)(dot - name) : strlen(name);
}

// 2 for the same path, and 1 for the same stem. Without a name, 000012.png is the image 12.
static int name_score(const Picture* picture, const char* path) {
  if (!path) return 0;
  if (picture->name && paths_end_alike(picture->name, path)) return 2;
  const char *stem = path_name(path), *own = picture->name ? path_name(picture->name) : picture->id;
  if (!own) return 0;
  while (!picture->name && *own != '0' && *stem == '0') stem++;
  const size_t length = stem_length(stem);
  if (!picture->name && strcmp(own, "0") == 0) return length && strspn(stem, "0") == length;
  return length == stem_length(own) && strncmp(stem, own, length) == 0;
}

// The name or id that was asked for. Or else the colour's name, the depth's, or their size.
static int picture_score(const Picture* picture, const ImageQuery* query) {
  if (query->part)
    return texts_match(picture->id, query->part) ? 2 : 2 * name_score(picture, query->part) - 1;
  const int color = name_score(picture, query->color_path),
            depth = name_score(picture, query->depth_path);
  if (color || depth) return color ? 3 + color : 1 + depth;
  return picture->width > 0 &&
         ((picture->width == query->width && picture->height == query->height) ||
          (picture->width == query->color_width && picture->height == query->color_height));
}

static bool choose_picture(Arena* arena, Pictures pictures, const ImageQuery* query,
                           Picture* chosen, Error* error) {
  int best = pictures.count > 1 || query->part, ties = 0;
  for (const Picture* picture = pictures.items; picture < pictures.items + pictures.count;
       picture++) {
    const int score = picture_score(picture, query);
    if (score < best || (score == best && ties && texts_match(picture->id, chosen->id))) continue;
    ties = score == best ? ties + 1 : 1;
    best = score;
    *chosen = *picture;
  }
  if (ties == 1) return true;
  Paths names = {0};
  for (int i = 0; i < pictures.count; i++) {
    const Picture* picture = &pictures.items[i];
    PUSH(arena, names, picture->name ? picture->name : picture->id ? picture->id : "");
  }
  return part_refuse(arena, query, "image", ".json", names, error);
}

// ---- Its annotations

// A list is of annotations. So is an object's "annotations", and any other object is one itself.
static Bytes find_annotations(Bytes root, Bytes list) {
  if (bytes_start_with(root, "[")) return json_scan_inside(root);
  return list.size ? json_scan_inside(list) : root;
}

// The polygons or the run lengths, which some programs save without an annotation around them.
static Bytes segmentation_of(Bytes annotation) {
  const Bytes segmentation = json_scan_member(annotation, "segmentation");
  return segmentation.size || !json_scan_member(annotation, "counts").size ? segmentation
                                                                           : annotation;
}

static bool check_size(Bytes entry, size_t* total, Error* error) {
  *total += entry.size;
  if (entry.size <= (size_t)MAX_COCO_ENTRY_MEGABYTES << 20 &&
      *total <= (size_t)MAX_COCO_VIEW_MEGABYTES << 20)
    return true;
  return FAIL(error, ERROR_INPUT,
              "is over the limit of %d MB for an annotation, or %d MB for those of an image; save "
              "the masks as compressed RLE, or as a stack in an NPZ",
              MAX_COCO_ENTRY_MEGABYTES, MAX_COCO_VIEW_MEGABYTES);
}

static bool collect(Arena* arena, Bytes annotations, const char* image_id, bool is_only,
                    CocoMasks* masks, Error* error) {
  masks->items = NEW(arena, CocoMask, MAX_OBJECTS);
  size_t total = 0;
  const char* scene = NULL;
  while (trim(annotations).size) {
    const Bytes entry = json_scan_next(&annotations), id = json_scan_member(entry, "image_id");
    if (id.size && image_id ? !is_id(id, image_id) : !is_only) continue;
    if (!image_check_stack(masks->count + 1, 1, 1, error) || !check_size(entry, &total, error))
      return false;
    if (!trim(json_scan_inside(segmentation_of(entry))).size) {
      return FAIL(error, ERROR_INPUT,
                  "has no \"segmentation\" for mask %d; give COCO's JSON with polygons or RLE, "
                  "since boxes are no masks",
                  masks->count + 1);
    }
    // BOP's results number the images of each scene anew.
    const Bytes scene_id = json_scan_member(entry, "scene_id");
    if (!scene) scene = id_of(arena, scene_id);
    if (scene && !is_id(scene_id, scene))
      return FAIL(error, ERROR_INPUT,
                  "has this image under several \"scene_id\"; keep one scene's results");
    const Bytes crowd = json_scan_member(entry, "iscrowd");
    masks->items[masks->count++] =
        (CocoMask){.is_crowd = count_of(crowd) > 0 || is_word(crowd, "true"), .text = entry};
  }
  return true;
}

static void name_masks(Arena* arena, Bytes categories, const CocoMasks* masks) {
  const char** ids = NEW(arena, const char*, masks->count);
  for (int m = 0; m < masks->count; m++) {
    CocoMask* mask = &masks->items[m];
    ids[m] = id_of(arena, json_scan_member(mask->text, "category_id"));
    mask->name = text_of(arena, json_scan_member(mask->text, "category_name"));
    if (!mask->name) mask->name = text_of(arena, json_scan_member(mask->text, "class_name"));
  }
  for (int c = 0; categories.size && c < MAX_COCO_CATEGORIES; c++) {
    const Bytes category = json_scan_next(&categories), id = json_scan_member(category, "id");
    const char* name = NULL;
    for (int m = 0; m < masks->count; m++) {
      if (masks->items[m].name || !is_id(id, ids[m])) continue;
      if (!name) name = text_of(arena, json_scan_member(category, "name"));
      masks->items[m].name = name;
      ids[m] = NULL;
    }
  }
}

// Run lengths state their size. Polygons have that of their image, or else that of the view.
static bool find_size(Picture picture, const ImageQuery* query, CocoMasks* masks, Error* error) {
  for (int m = 0; m < masks->count; m++) {
    Bytes size = json_scan_inside(json_scan_member(segmentation_of(masks->items[m].text), "size"));
    if (!size.size) continue;
    picture.height = count_of(json_scan_next(&size));
    picture.width = count_of(json_scan_next(&size));
    break;
  }
  masks->is_size_assumed = picture.width == 0 && picture.height == 0;
  if (masks->is_size_assumed) {
    picture.width = query->color_width ? query->color_width : query->width;
    picture.height = query->color_width ? query->color_height : query->height;
  }
  if (!image_check_size(picture.width, picture.height, error)) return false;
  masks->width = (int)picture.width;
  masks->height = (int)picture.height;
  return image_check_stack(masks->count, picture.width, picture.height, error);
}

bool coco_decode(Arena* arena, Bytes bytes, const ImageQuery* query, CocoMasks* masks,
                 Error* error) {
  if (is_utf16(bytes) && !text_decode(arena, bytes, &bytes, error)) return false;
  const Bytes root = trim(bytes_skip_bom(bytes));
  if (!json_scan_is_whole(root)) return FAIL_DAMAGED(error, "JSON", "its brackets do not match");
  enum { ANNOTATIONS, IMAGES, IMAGE, CATEGORIES, KEYS };
  Bytes members[KEYS];
  json_scan_members(root, (const char* [KEYS]){"annotations", "images", "image", "categories"},
                    KEYS, members);
  const Bytes annotations = find_annotations(root, members[ANNOTATIONS]);
  Pictures pictures = {0};
  Picture picture = read_picture(arena, members[IMAGE]);  // as in SA-1B
  *masks = (CocoMasks){0};
  if (!list_pictures(arena, members[IMAGES], annotations, &pictures, error) ||
      (pictures.count && !choose_picture(arena, pictures, query, &picture, error)) ||
      !collect(arena, annotations, picture.id, pictures.count <= 1, masks, error) ||
      !image_check_stack(masks->count, 1, 1, error) || !find_size(picture, query, masks, error))
    return false;
  name_masks(arena, json_scan_inside(members[CATEGORIES]), masks);
  return true;
}
