// Each remembered point that a view confirms claims its pixel. Claims then spread, as a flood from
// all of them at once, to the pixels that have the same label and no step in depth between them.
#include "solver/tracking/relabel.h"

#include "solver/tracking/agreement.h"
#include "solver/tracking/tuning.h"

enum { UNCLAIMED = -1 };

// What the confirmed points of an earlier object say.
typedef struct {
  bool is_in_place;
  int main;      // the label that most of them have, which may be LABEL_BACKGROUND
  double share;  // of all its points, those with that label
  int label;     // the one that it is to have
} Claimant;

typedef struct {
  Arena* scratch;
  Scene scene;  // only for witness_of
  EarlierObjects earlier;
  Claimant* claimants;
  int** claims;  // per view and pixel: the earlier object, or UNCLAIMED
} Relabelling;

// Something thin that has gone is still confirmed, by the support that it lay on.
static bool confirms(const Relabelling* r, SeenPoint seen, Witness witness) {
  const Scenery* support = r->scene.observation->scenery;
  if (witness.kind != POINT_CONFIRMED || witness.label == LABEL_IGNORED) return false;
  return witness.label >= 0 || union_height(support->hulls, support->hull_count,
                                            transform(affine_inverse(support->pose), seen.position),
                                            NULL) > kExplaining * r->scene.units.noise;
}

static Claimant claimant_of(const Relabelling* r, const EarlierObject* object) {
  const int labels = r->scene.observation->object_count;
  const int count = imin(object->memory.points.count, TESTED_SAMPLES);
  int *votes = NEW(r->scratch, int, labels + 1) + 1, confirmed = 0, through = 0;
  double recolored = 0;
  Claimant claimant = {.main = LABEL_BACKGROUND};
  for (int i = 0; i < count; i++) {
    const SeenPoint seen = seen_point_transform(object->body.pose, object->memory.points.items[i]);
    const Witness witness = witness_of(&r->scene, seen);
    through += witness.kind == POINT_THROUGH;
    if (!confirms(r, seen, witness)) continue;
    confirmed++;
    if (++votes[witness.label] > votes[claimant.main]) claimant.main = witness.label;
    if (witness.color && object->memory.rgb)
      recolored += color_difference(witness.color, object->memory.rgb + 3 * (size_t)i);
  }
  claimant.share = (double)votes[claimant.main] / imax(1, count);
  claimant.is_in_place = confirmed > kLeastConfirmed * count &&
                         through <= kDisturbedThrough * confirmed &&
                         recolored <= kMostRecolored * confirmed;
  return claimant;
}

// Gives a label to each claimant: its main one, unless another has more of that. Returns how many
// labels there are then.
static int choose_labels(const Relabelling* r) {
  const Observation* observation = r->scene.observation;
  int count = observation->object_count, *owners = NEW(r->scratch, int, count);
  for (int n = 0; n < count; n++) owners[n] = UNCLAIMED;
  for (int e = 0; e < r->earlier.count; e++) {
    const Claimant* own = &r->claimants[e];
    if (!own->is_in_place || own->main < 0) continue;
    if (owners[own->main] < 0 || own->share > r->claimants[owners[own->main]].share)
      owners[own->main] = e;
  }
  for (int e = 0; e < r->earlier.count; e++) {
    Claimant* own = &r->claimants[e];
    if (!observation->has_found_objects) own->is_in_place &= own->main == LABEL_BACKGROUND;
    if (!own->is_in_place) continue;
    own->label = !observation->has_found_objects            ? LABEL_IGNORED
                 : own->main >= 0 && owners[own->main] == e ? own->main
                                                            : count++;
  }
  return count;
}

// ---- The flood

typedef struct {
  int pixel, steps;  // it spreads that many pixels more
} Front;

typedef LIST(Front) Fronts;

static Fronts plant_claims(const Relabelling* r, int v) {
  const VisibilityView* view = &r->scene.visibility.views[v];
  Fronts fronts = {0};
  for (int e = 0; e < r->earlier.count; e++) {
    const Claimant* own = &r->claimants[e];
    if (!own->is_in_place) continue;
    const EarlierObject* object = &r->earlier.items[e];
    const SeenSurface surface =
        seen_surface_create(r->scratch, object->memory.points, object->body.pose);
    for (int i = 0; i < surface.points.count; i++) {
      const SeenPoint seen = surface.points.items[i];
      const Witness witness = witness_of(&r->scene, seen);
      if (!confirms(r, seen, witness) || witness.view != v) continue;
      // Background is claimed only by what has no label, and labels only if they were found.
      if (witness.label < 0 ? own->main >= 0 : own->label == LABEL_IGNORED) continue;
      const double pixel_width = view->empty[witness.pixel] / view->camera.fx;
      r->claims[v][witness.pixel] = e;
      PUSH(r->scratch, fronts,
           (Front){witness.pixel, (int)ceil(kClaimReach * surface.spacing / pixel_width)});
    }
  }
  return fronts;
}

// With `fills`, it spreads over the whole of each label that is marked there, and no other.
static void spread_claims(const Relabelling* r, int v, Fronts fronts, const bool* fills) {
  const VisibilityView* view = &r->scene.visibility.views[v];
  const int width = view->camera.width, size = width * view->camera.height;
  for (int i = 0; i < fronts.count; i++) {
    const Front from = fronts.items[i];
    const int x = from.pixel % width;
    const int around[4] = {x > 0 ? from.pixel - 1 : -1, x + 1 < width ? from.pixel + 1 : -1,
                           from.pixel - width, from.pixel + width};
    for (int k = 0; k < 4 && (fills || from.steps > 0); k++) {
      const int to = around[k];
      if (to < 0 || to >= size || r->claims[v][to] != UNCLAIMED ||
          view->label[to] != view->label[from.pixel] ||
          (!fills &&
           fabsf(view->empty[to] - view->empty[from.pixel]) > kExplaining * r->scene.units.noise))
        continue;
      r->claims[v][to] = r->claims[v][from.pixel];
      PUSH(r->scratch, fronts, (Front){to, from.steps - 1});
    }
  }
}

static int pixel_count(const Relabelling* r, int v) {
  return r->scene.visibility.views[v].camera.width * r->scene.visibility.views[v].camera.height;
}

// The rest of a label that is mostly claimed is no object of its own.
static void fill_claimed_labels(const Relabelling* r) {
  const Visibility* visibility = &r->scene.visibility;
  const int count = r->scene.observation->object_count;
  double* surplus = NEW(r->scratch, double, count);
  bool* fills = NEW(r->scratch, bool, count);
  for (int v = 0; v < visibility->count; v++) {
    for (int p = 0; p < pixel_count(r, v); p++) {
      const int label = visibility->views[v].label[p];
      if (label >= 0) surplus[label] += (r->claims[v][p] != UNCLAIMED) - kClaimedShare;
    }
  }
  for (int n = 0; n < count; n++) fills[n] = surplus[n] > 0;
  for (int v = 0; v < visibility->count; v++) {
    Fronts fronts = {0};
    for (int p = 0; p < pixel_count(r, v); p++) {
      const int label = visibility->views[v].label[p];
      if (label >= 0 && fills[label] && r->claims[v][p] != UNCLAIMED)
        PUSH(r->scratch, fronts, (Front){p, 0});
    }
    spread_claims(r, v, fronts, fills);
  }
}

// The claimant on whose shape most of a present object lies; UNCLAIMED if there is none.
static int shape_under(const Relabelling* r, const Cloud* cloud) {
  for (int e = 0; e < r->earlier.count; e++) {
    const EstimatedBody* body = &r->earlier.items[e].body;
    const Affine back = compose(affine_inverse(body->pose), r->scene.observation->world_to_model);
    int missed = 0;
    const int count = imin(cloud->count, LEAST_LABEL_PIXELS),
              most = (int)((1 - kClaimedShare) * count);
    for (int i = 0; i < count && missed <= most && r->claimants[e].is_in_place; i++) {
      const Vec3 p =
          transform(back, cloud->points[(size_t)i * (size_t)cloud->count / (size_t)count]);
      missed += fabs(union_height(body->hulls, body->hull_count, p, NULL)) >
                kConfirming * r->scene.units.noise;
    }
    if (count && missed <= most && r->claimants[e].is_in_place) return e;
  }
  return UNCLAIMED;
}

// A side that has come into view, such as the inside of a bowl, may have been found as an object.
static void claim_revealed_sides(const Relabelling* r) {
  const Observation* observation = r->scene.observation;
  int* owners = NEW(r->scratch, int, observation->object_count);
  for (int n = 0; n < observation->object_count; n++)
    owners[n] = shape_under(r, &observation->objects[n].cloud);
  for (int v = 0; v < r->scene.visibility.count; v++) {
    for (int p = 0; p < pixel_count(r, v); p++) {
      const int label = r->scene.visibility.views[v].label[p];
      if (label >= 0 && r->claims[v][p] == UNCLAIMED) r->claims[v][p] = owners[label];
    }
  }
}

// ---- The new labels

// Writes them into `views`, and counts the pixels of each. Returns how many pixels change.
static int apply_claims(Arena* arena, const Relabelling* r, View* views, int* sizes) {
  int changed = 0;
  for (int v = 0; v < r->scene.visibility.count; v++) {
    int16_t* labels = views[v].label = COPY(arena, int16_t, views[v].label, pixel_count(r, v));
    for (int p = 0; p < pixel_count(r, v); p++) {
      const int claim = r->claims[v][p], label = claim < 0 ? labels[p] : r->claimants[claim].label;
      changed += label != labels[p];
      labels[p] = (int16_t)label;
      if (label >= 0 && views[v].depth[p] > 0) sizes[label]++;
    }
  }
  return changed;
}

// Numbers the labels that are left without gaps.
static void drop_empty_labels(Arena* arena, const Relabelling* r, View* views, const int* sizes,
                              int count, Observation* result) {
  const Observation* observation = r->scene.observation;
  int* numbers = NEW(r->scratch, int, count);
  result->objects = NEW(arena, ObservedObject, count);
  result->object_count = 0;
  for (int n = 0; n < count; n++) {
    numbers[n] = sizes[n] < LEAST_LABEL_PIXELS ? LABEL_IGNORED : result->object_count++;
    if (numbers[n] >= 0 && n < observation->object_count)
      result->objects[numbers[n]] = observation->objects[n];
  }
  for (int v = 0; v < r->scene.visibility.count; v++) {
    for (int16_t* label = views[v].label; label < views[v].label + pixel_count(r, v); label++)
      if (*label >= 0) *label = (int16_t)numbers[*label];
  }
}

static const Observation* relabelled(Arena* arena, const Relabelling* r, int count) {
  const Observation* observation = r->scene.observation;
  for (int v = 0; v < r->scene.visibility.count; v++) {
    r->claims[v] = NEW(r->scratch, int, pixel_count(r, v));
    for (int p = 0; p < pixel_count(r, v); p++) r->claims[v][p] = UNCLAIMED;
    spread_claims(r, v, plant_claims(r, v), NULL);
  }
  fill_claimed_labels(r);
  if (observation->has_found_objects) claim_revealed_sides(r);
  Observation* result = COPY(arena, Observation, observation, 1);
  View* views =
      COPY(arena, View, observation->view_count ? observation->views : &observation->cloud_view,
           r->scene.visibility.count);
  int* sizes = NEW(r->scratch, int, count);
  if (apply_claims(arena, r, views, sizes) < LEAST_LABEL_PIXELS) return NULL;
  if (observation->has_found_objects) drop_empty_labels(arena, r, views, sizes, count, result);
  if (observation->view_count) {
    result->views = views;
  } else {
    result->cloud_view = *views;
  }
  return result;
}

const Observation* relabel_by_earlier(Arena* arena, const Observation* observation,
                                      EarlierObjects earlier, bool* lacks_mask) {
  Arena* scratch = arena_child(arena);
  Relabelling r = {scratch,
                   {.observation = observation,
                    .units = scene_units(observation),
                    .visibility = visibility_build(scratch, observation)},
                   earlier,
                   NEW(scratch, Claimant, earlier.count),
                   NEW(scratch, int*, imax(1, observation->view_count))};
  for (int e = 0; e < earlier.count; e++) r.claimants[e] = claimant_of(&r, &earlier.items[e]);
  const int count = choose_labels(&r);
  bool any = false;
  for (int e = 0; e < earlier.count; e++) {
    any |= r.claimants[e].is_in_place;
    lacks_mask[e] = r.claimants[e].is_in_place && r.claimants[e].label == LABEL_IGNORED;
  }
  const Observation* result = any && count <= INT16_MAX ? relabelled(arena, &r, count) : NULL;
  arena_release(scratch);
  return result;
}
