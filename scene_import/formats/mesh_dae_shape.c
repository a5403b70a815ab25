// The faces of a COLLADA mesh. Each corner in a <p> has an index for each <input>, at that input's
// offset, into a <source> of numbers. The counts that the file states are not trusted.
#include <string.h>

#include "scene_import/formats/mesh_dae_xml.h"

// More indices per corner than any file has: a position, a normal, tangents, and sets of colours
// and texture coordinates.
enum { MOST_INDICES = 64 };

typedef struct {
  float* numbers;
  double count, offset, stride;  // of the numbers; of the first row; between rows
} Source;

typedef enum { POSITION, TEXCOORD, COLOR, CHANNELS } ChannelKind;

typedef struct {
  const Source* sources[CHANNELS];  // NULL for a channel that is absent
  int offsets[CHANNELS];
} Channels;

static uint64_t count_words(Bytes text) {
  uint64_t count = 0;
  while (take_word(&text).size) count++;
  return count;
}

// A word that is no number becomes NaN, which matters only if it is a face's vertex.
static const Source* read_source(const Dae* dae, xmlNode* element) {
  if (!element || element->_private) return element ? element->_private : NULL;
  const xmlNode* accessor = dae_descendant(element, "accessor");
  Bytes text = dae_text(dae, dae_child(element, "float_array"));
  const uint64_t count = count_words(text);
  Source* source = element->_private = NEW(dae->scene->arena, Source, 1);
  *source = (Source){NEW(dae->scene->arena, float, count), (double)count,
                     dae_number(accessor, "offset", 0), dae_number(accessor, "stride", 0)};
  double number;
  for (uint64_t i = 0; i < count; i++)
    source->numbers[i] = word_decimal(take_word(&text), &number) ? (float)number : NAN;
  return source;
}

// Without a stride, rows follow each other.
static bool read_row(const Source* source, double row, int width, float* numbers) {
  const double stride = source->stride == 0 ? width : source->stride,
               first = source->offset + row * stride;
  if (!is_index(row, source->count) || stride < width ||
      !is_index(first, source->count - width + 1))
    return false;
  memcpy(numbers, source->numbers + (size_t)first, (size_t)width * sizeof *numbers);
  return true;
}

static void set_channel(Channels* channels, ChannelKind kind, const Source* source, int offset) {
  if (channels->sources[kind]) return;
  channels->sources[kind] = source;
  channels->offsets[kind] = offset;
}

// Of a primitive or of <vertices>, which gives several channels one index. Of several sets of
// colours or texture coordinates, the first counts.
static Channels read_channels(const Dae* dae, const xmlNode* element) {
  static const char* const kSemantics[CHANNELS] = {"POSITION", "TEXCOORD", "COLOR"};
  Channels channels = {0};
  for (const xmlNode* input = element->children; input; input = input->next) {
    const char* semantic = dae_is(input, "input") ? dae_attribute(input, "semantic") : NULL;
    if (!semantic) continue;
    const char* url = dae_attribute(input, "source");
    const int offset = (int)clamp(dae_number(input, "offset", 0), 0, MOST_INDICES - 1);
    xmlNode* vertices =
        dae_is(element, "vertices") ? NULL : dae_find(dae, element->parent, "vertices", url);
    if (vertices && strcmp(semantic, "VERTEX") == 0) {
      if (!vertices->_private) {
        const Channels own = read_channels(dae, vertices);
        vertices->_private = COPY(dae->scene->arena, Channels, &own, 1);
      }
      for (ChannelKind kind = 0; kind < CHANNELS; kind++)
        set_channel(&channels, kind, ((const Channels*)vertices->_private)->sources[kind], offset);
    }
    for (ChannelKind kind = 0; kind < (dae->scene->with_materials ? CHANNELS : 1); kind++) {
      if (strcmp(semantic, kSemantics[kind]) != 0) continue;
      set_channel(&channels, kind, read_source(dae, dae_find(dae, element->parent, "source", url)),
                  offset);
    }
  }
  return channels;
}

// How many indices a corner has; 0 if an offset is damaged.
static int corner_width(const xmlNode* primitive) {
  int width = 0;
  for (const xmlNode* input = primitive->children; input; input = input->next) {
    if (!dae_is(input, "input")) continue;
    const double offset = dae_number(input, "offset", 0);
    if (!is_index(offset, MOST_INDICES)) return 0;
    width = imax(width, (int)offset + 1);
  }
  return width;
}

// ---- A walk over the faces, which either counts their triangles or adds them

typedef struct {
  const Dae* dae;
  const xmlNode* primitive;
  Shape* shape;
  int width;
  const Channels* channels;  // NULL while counting
  LIST(Corner) corners;
} Walk;

static bool refuse_faces(const Walk* walk) {
  return FAIL_DAMAGED(walk->dae->scene->error, "mesh",
                      "the indices of its faces do not match their inputs and counts");
}

// Colours and texture coordinates that are damaged count as absent.
static bool take_corner(Walk* walk, Bytes* text) {
  double indices[MOST_INDICES] = {0};
  for (int i = 0; i < walk->width; i++)
    if (!word_number(take_word(text), &indices[i])) return refuse_faces(walk);
  const Channels* c = walk->channels;
  Shape* shape = walk->shape;
  Corner corner = {0};
  if (!read_row(c->sources[POSITION], indices[c->offsets[POSITION]], 3, corner.position))
    return refuse_index(walk->dae->scene);
  shape->has_uvs =
      shape->has_uvs && read_row(c->sources[TEXCOORD], indices[c->offsets[TEXCOORD]], 2, corner.uv);
  shape->has_colors =
      shape->has_colors && read_row(c->sources[COLOR], indices[c->offsets[COLOR]], 3, corner.color);
  PUSH(walk->dae->scene->arena, walk->corners, corner);
  return true;
}

// A polygon, a strip or a fan.
static bool take_run(Walk* walk, Bytes* text, uint64_t count) {
  if (!walk->channels) {
    if (count >= 3) walk->shape->declared += count - 2;
    return true;
  }
  walk->corners.count = 0;
  for (uint64_t i = 0; i < count; i++)
    if (!take_corner(walk, text)) return false;
  MeshScene* scene = walk->dae->scene;
  Corner* corners = walk->corners.items;
  const bool is_fan = dae_is(walk->primitive, "trifans");
  if (!is_fan && !dae_is(walk->primitive, "tristrips"))
    return shape_add_polygon(scene, walk->shape, corners, (int)count);
  for (uint64_t i = 0; i + 2 < count; i++) {
    if (is_fan) corners[i] = corners[0];
    if (!shape_add_from_strip(scene, walk->shape, corners + i, is_fan ? 0 : i)) return false;
  }
  return true;
}

// `sizes` is what is left of a polylist's <vcount>.
static bool take_indices(Walk* walk, Bytes text, Bytes* sizes) {
  const bool are_triangles = dae_is(walk->primitive, "triangles"),
             is_list = dae_is(walk->primitive, "polylist");
  const uint64_t words = count_words(text);
  if (words && (!walk->width || words % (uint64_t)walk->width)) return refuse_faces(walk);
  for (uint64_t left = words ? words / (uint64_t)walk->width : 0, size; left; left -= size) {
    size = are_triangles ? 3 : left;
    if ((is_list && !take_count(sizes, &size)) || size > left) return refuse_faces(walk);
    if (!take_run(walk, &text, size)) return false;
  }
  return true;
}

static bool walk_faces(Walk* walk) {
  Bytes sizes = dae_text(walk->dae, dae_child(walk->primitive, "vcount"));
  walk->width = corner_width(walk->primitive);
  for (const xmlNode* child = walk->primitive->children; child; child = child->next) {
    if (dae_is(child, "ph")) {
      return FAIL(walk->dae->scene->error, ERROR_INPUT,
                  "has polygons with holes; export it with triangles alone");
    }
    if (dae_is(child, "p") && !take_indices(walk, dae_text(walk->dae, child), &sizes)) return false;
  }
  return !take_word(&sizes).size || refuse_faces(walk);
}

bool dae_declare_shape(const Dae* dae, const xmlNode* primitive, Shape* shape) {
  static const char* const kKinds[] = {"triangles", "polylist", "polygons", "trifans", "tristrips"};
  for (size_t i = 0; i < sizeof kKinds / sizeof *kKinds; i++) {
    if (dae_is(primitive, kKinds[i])) return walk_faces(&(Walk){dae, primitive, .shape = shape});
  }
  return true;
}

bool dae_fill_shape(const Dae* dae, const xmlNode* primitive, Shape* shape) {
  const Channels channels = read_channels(dae, primitive);
  if (!channels.sources[POSITION]) return refuse_index(dae->scene);
  shape->has_uvs = channels.sources[TEXCOORD];
  shape->has_colors = channels.sources[COLOR];
  return walk_faces(&(Walk){dae, primitive, shape, .channels = &channels});
}
