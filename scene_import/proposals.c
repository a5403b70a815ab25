#include "scene_import/proposals.h"

#include <string.h>

#include "scene_import/formats/parts.h"
#include "scene_import/limits.h"

Proposal silhouette_pixels(Arena* arena, const Image* image) {
  const int count = image->width * image->height;
  int area = 0;
  for (int i = 0; i < count; i++) area += image->values[i] != 0;
  Proposal proposal = {.pixels = NEW(arena, int, area)};
  for (int i = 0; i < count; i++)
    if (image->values[i]) proposal.pixels[proposal.count++] = i;
  return proposal;
}

static bool is_taken(const ViewData* data, const char* name) {
  for (int i = 0; i < data->masks.count; i++)
    if (strcmp(data->masks.items[i].area.name, name) == 0) return true;
  return strcmp(name, "world") == 0;
}

// A mask is named after its category; else after its number, as a label is; else after its file.
static bool name_mask(Loading* load, int v, const ViewFile* file, int index, ViewMask* mask) {
  Arena* arena = load->arena;
  const ViewData* data = &load->view_data[v];
  const char* stem = file->content.coco.count ? file->content.coco.items[index].name : NULL;
  if (!stem || !*stem) {
    stem = mask->number ? "object" : path_stem(arena, image_path_split(arena, file->path, NULL));
    if (mask->number || file->content.mask_count > 1)
      stem = arena_format(arena, "%s_%d", stem, index + 1);
  }
  const char* fault = name_fault(load->scratch, stem);
  if (fault && !is_taken(data, stem))
    return FAIL_AT(load->error, file->where, "%s: the name of %s%s %s", file->field,
                   file->content.mask_count ? "a mask in " : "", file->path, fault);
  mask->area.name = arena_format(arena, "%s", stem);
  for (int number = imax(2, index + 1); is_taken(data, mask->area.name); number++)
    mask->area.name = arena_format(arena, "%s_%d", stem, number);
  return true;
}

// CVAT marks each mask that it saves as RLE as a crowd, so a file of crowds alone has none.
static bool has_single_objects(const CocoMasks* coco) {
  for (int i = 0; i < coco->count; i++)
    if (!coco->items[i].is_crowd) return true;
  return false;
}

bool masks_add(Loading* load, int v, ViewFile file, bool is_numbered) {
  ViewData* data = &load->view_data[v];
  const int count = imax(file.content.mask_count, 1);
  if (data->masks.count + count > MAX_OBJECTS)
    return FAIL_AT(load->error, file.where, "%s holds over %d masks; give fewer", file.field,
                   MAX_OBJECTS);
  const bool has_crowds = has_single_objects(&file.content.coco);
  for (int i = 0; i < count; i++) {
    Arena* scratch = arena_child(load->scratch);
    Image image;
    if (!view_file_image(load, v, &file, i, scratch, &image)) return false;
    ViewMask mask = {
        silhouette_pixels(load->manifest->finds_objects ? load->arena : load->scratch, &image),
        is_numbered ? i + 1 : 0, has_crowds && file.content.coco.items[i].is_crowd};
    arena_release(scratch);
    load->mask_pixels += mask.area.count;
    if (load->mask_pixels > MAX_SCENE_MEGAPIXELS * 1e6) {
      return FAIL_AT(load->error, file.where,
                     "%s: the masks cover over %d megapixels in all; give fewer", file.field,
                     MAX_SCENE_MEGAPIXELS);
    }
    if (!name_mask(load, v, &file, i, &mask)) return false;
    PUSH(load->scratch, data->masks, mask);
  }
  return true;
}

bool proposals_read(Loading* load) {
  for (int v = 0; v < load->frames->view_count; v++) {
    const ViewSource* source = &load->manifest->views.items[v];
    for (int i = 0; i < source->proposals.count; i++) {
      Arena* scratch = arena_child(load->scratch);
      ViewFile file = {source->where, load->manifest->names.mask, .role = IMAGE_SILHOUETTE};
      if (!view_file_open(load, v, (ImageSource){.path = source->proposals.items[i]}, scratch,
                          &file) ||
          !masks_add(load, v, file, false))
        return false;
      arena_release(scratch);
    }
  }
  return true;
}
