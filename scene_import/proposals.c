#include "scene_import/proposals.h"

#include <string.h>

#include "scene_import/limits.h"
#include "scene_import/view_files.h"

static bool is_taken(const View* view, const char* name) {
  for (int i = 0; i < view->proposal_count; i++)
    if (strcmp(view->proposals[i].name, name) == 0) return true;
  return strcmp(name, "world") == 0;
}

// `room` is the number of pixels that all further masks may have together.
static bool read_proposal(Loading* load, int v, const char* path, double* room) {
  const char *where = load->manifest->views.items[v].where, *field = load->manifest->names.mask;
  View* view = &load->frames->views[v];
  const char* stem = path_stem(load->arena, path);
  const char* fault = name_fault(load->scratch, stem);
  if (fault && !is_taken(view, stem))
    return FAIL_AT(load->error, where, "%s: the name of %s %s", field, path, fault);
  Proposal proposal = {.name = stem};
  for (int number = 2; is_taken(view, proposal.name); number++)
    proposal.name = arena_format(load->arena, "%s_%d", stem, number);

  Arena* scratch = arena_child(load->scratch);
  Image image;
  if (!view_image_read(load, v, where, field, (ImageSource){.path = path}, IMAGE_SILHOUETTE,
                       scratch, &image))
    return false;
  size_t area = 0;
  for (size_t i = 0; i < view_pixels(view); i++) area += image.values[i] != 0;
  *room -= (double)area;
  if (*room < 0) {
    return FAIL_AT(load->error, where, "%s: the masks cover over %d megapixels in all; give fewer",
                   field, MAX_SCENE_MEGAPIXELS);
  }
  proposal.pixels = NEW(load->arena, int, area);
  for (int i = 0; i < (int)view_pixels(view); i++)
    if (image.values[i]) proposal.pixels[proposal.count++] = i;
  view->proposals[view->proposal_count++] = proposal;
  arena_release(scratch);
  return true;
}

bool proposals_read(Loading* load) {
  double room = MAX_SCENE_MEGAPIXELS * 1e6;
  for (int v = 0; v < load->frames->view_count; v++) {
    const Paths files = load->manifest->views.items[v].proposals;
    load->frames->views[v].proposals = NEW(load->arena, Proposal, files.count);
    for (int i = 0; i < files.count; i++)
      if (!read_proposal(load, v, files.items[i], &room)) return false;
  }
  return true;
}
