#include "pipeline/refit.h"

#include <inttypes.h>
#include <string.h>

#include "core/hash.h"
#include "pipeline/refit_scenery.h"
#include "solver/tracking/memory.h"
#include "solver/tracking/relabel.h"
#include "solver/tracking/tracking.h"

static const char* hash_of_mesh(Arena* arena, const ObservedObject* object) {
  if (!object_has_mesh(object)) return NULL;
  const Mesh* mesh = &object->mesh;
  const Digest digest =
      digest_add(digest_of(mesh->vertices, (size_t)mesh->vertex_count * sizeof(Vec3)),
                 mesh->triangles, (size_t)mesh->triangle_count * sizeof(Triangle));
  return arena_format(arena, "%016" PRIx64, digest.high);
}

const char* mesh_hash_of(Arena* arena, const Refit* refit, const Observation* observation, int b) {
  const int e = refit ? refit->origins[b] : -1;
  return e >= 0 && refit->tracks[e].shape != SHAPE_REBUILT
             ? refit->earlier.items[e].mesh_hash
             : hash_of_mesh(arena, &observation->objects[b]);
}

static bool is_same_hash(const char* a, const char* b) {
  return a && b ? strcmp(a, b) == 0 : a == b;
}

// ---- The objects

void refit_keep_masses(Arena* arena, const Refit* refit, Observation* observation) {
  observation->objects =
      COPY(arena, ObservedObject, observation->objects, observation->object_count);
  for (int b = 0; b < observation->object_count; b++) {
    ObservedObject* object = &observation->objects[b];
    if (refit->origins[b] < 0 || object->mass > 0 || object->density > 0) continue;
    const EarlierObject* earlier = &refit->earlier.items[refit->origins[b]];
    const char* hash = mesh_hash_of(arena, refit, observation, b);
    if (!earlier->has_given_mass && hash && !is_same_hash(hash, earlier->mesh_hash)) continue;
    object->mass = earlier->body.mass.mass;
    object->is_mass_kept = !earlier->has_given_mass;
  }
}

// What the user gives now comes first.
static void inherit(const EarlierObject* earlier, const Track* track, ObservedObject* object) {
  const EstimatedBody* body = &earlier->body;
  object->name = body->name;
  if (!object->has_friction) object->friction = body->friction;
  const bool is_declared_static = body->is_static && !body->is_held && track->fate != FATE_MOVED;
  // Whether a known shape can stand is for the solver to find.
  if (object->is_held && (is_declared_static || track->shape != SHAPE_REBUILT))
    object->is_held = object->is_static = false;
  object->is_static |= is_declared_static;
  if (track->shape == SHAPE_REBUILT) return;
  object->mesh = earlier->mesh_hash ? earlier->surface : (Mesh){0};
  object->is_exact = earlier->is_exact;
  object->match = earlier->match;
  object->hull_count = 0;
  object->colors = (ColorSamples){0};
}

static bool has_earlier(const Refit* refit, const char* name) {
  for (int e = 0; e < refit->earlier.count; e++)
    if (strcmp(refit->earlier.items[e].body.name, name) == 0) return true;
  return false;
}

static bool has_object(const Observation* observation, const char* name) {
  for (int b = 0; b < observation->object_count; b++)
    if (strcmp(observation->objects[b].name, name) == 0) return true;
  return false;
}

// An object that came gets a name that no earlier one had, also not one that went.
static void name_newcomers(Arena* arena, const Refit* refit) {
  Observation* observation = refit->observation;
  int number = refit->earlier.count;
  for (int b = 0; b < observation->object_count && !refit->options.by_name; b++) {
    const char* name = observation->objects[b].name;
    if (refit->origins[b] >= 0 || !has_earlier(refit, name)) continue;
    while (has_earlier(refit, name) || has_object(observation, name))
      name = arena_format(arena, "object_%d", ++number);
    observation->objects[b].name = name;
  }
}

static bool is_as_it_was(const Refit* refit, int e) {
  const Track* track = &refit->tracks[e];
  return track->is_located && track->shape == SHAPE_KEPT &&
         distance2(track->pose.offset, refit->earlier.items[e].body.pose.offset) == 0;
}

// An object is frozen if it is as it was, and so is all that carries it.
static void choose_frozen(Arena* arena, Refit* refit) {
  const EarlierObjects earlier = refit->earlier;
  bool* stays = NEW(arena, bool, earlier.count);
  for (int e = 0; e < earlier.count; e++) stays[e] = is_as_it_was(refit, e);
  for (bool any = true; any;) {
    any = false;
    for (int e = 0; e < earlier.count; e++) {
      for (int k = 0; k < earlier.items[e].carrier_count && stays[e]; k++) {
        stays[e] = stays[earlier.items[e].carriers[k]];
        any |= !stays[e];
      }
    }
  }
  for (int b = 0; b < refit->observation->object_count; b++) {
    const int e = refit->origins[b];
    // A density that is given may be a new one.
    refit->frozen[b] = e >= 0 && stays[e] && refit->observation->objects[b].density == 0;
  }
}

static void follow_tracks(Arena* arena, Refit* refit) {
  const Observation* perceived = refit->perceived;
  const int room = perceived->object_count + refit->earlier.count;
  Observation* observation = refit->observation = COPY(arena, Observation, perceived, 1);
  SeenSurface* remembered = NEW(arena, SeenSurface, room);
  observation->remembered = remembered;
  observation->objects = NEW(arena, ObservedObject, room);
  refit->origins = NEW(arena, int, room);
  refit->has_shape = NEW(arena, bool, room);
  refit->rigid = NEW(arena, bool, room);
  refit->frozen = NEW(arena, bool, room);
  refit->memories = NEW(arena, Memory, room);
  refit->previous = (Estimate){.world_to_model = perceived->world_to_model,
                               .bodies = NEW(arena, EstimatedBody, room)};
  for (int b = 0; b < perceived->object_count; b++) {
    observation->objects[b] = perceived->objects[b];
    refit->origins[b] = -1;
  }
  for (int e = 0; e < refit->earlier.count; e++) {
    const EarlierObject* earlier = &refit->earlier.items[e];
    const Track* track = &refit->tracks[e];
    if (track->fate == FATE_WENT) continue;
    const int b = track->fate == FATE_HIDDEN ? observation->object_count++ : track->object;
    if (track->fate == FATE_HIDDEN)
      observation->objects[b] = (ObservedObject){.pose = affine_identity(), .lacks_pose = true};
    refit->origins[b] = e;
    inherit(earlier, track, &observation->objects[b]);
    if (!track->is_located) continue;
    refit->memories[b] = memory_transform(arena, earlier->memory, track->pose);
    remembered[b] = seen_surface_create(arena, earlier->memory.points, track->pose);
    if (track->shape == SHAPE_REBUILT) continue;
    EstimatedBody* start = &refit->previous.bodies[refit->previous.object_count++];
    refit->has_shape[b] = true;
    // What a guessed shape now lies on is new evidence of its hidden sides.
    refit->rigid[b] =
        track->shape == SHAPE_KEPT && (track->fate != FATE_MOVED || earlier->mesh_hash);
    *start = earlier->body;
    start->pose = track->pose;
  }
  name_newcomers(arena, refit);
  choose_frozen(arena, refit);
}

// ---- What the tracker cannot know

// A shape that failed is not kept, and nor is one for which the user now gives another mesh, or
// a library for the first time.
static void review_tracks(Arena* arena, bool is_same_world, Refit* refit) {
  for (int e = 0; e < refit->earlier.count; e++) {
    const EarlierObject* earlier = &refit->earlier.items[e];
    Track* track = &refit->tracks[e];
    const bool has_failed = earlier->body.fault != FAULT_NONE;
    if (track->fate == FATE_HIDDEN &&
        (has_failed || !is_same_world || !earlier->memory.points.count))
      *track = (Track){.fate = FATE_WENT, .object = -1};
    if (track->object < 0) continue;
    const ObservedObject* object = &refit->perceived->objects[track->object];
    const char* hash = hash_of_mesh(arena, object);
    const bool has_other_mesh =
        hash && (!is_same_hash(hash, earlier->mesh_hash) || object->is_exact != earlier->is_exact);
    const bool awaits_match =
        refit->options.has_library && !earlier->mesh_hash && !earlier->match.is_sought;
    if (has_failed || has_other_mesh || awaits_match) track->shape = SHAPE_REBUILT;
  }
}

static EarlierObjects placed_in(Arena* arena, const Stored* stored,
                                const Observation* observation) {
  const int count = stored->objects.count;
  EarlierObject* objects = COPY(arena, EarlierObject, stored->objects.items, count);
  const Affine to_model =
      compose(observation->world_to_model, affine_inverse(stored->world_to_model));
  for (int e = 0; e < count; e++) objects[e].body.pose = compose(to_model, objects[e].body.pose);
  return (EarlierObjects){objects, count};
}

const Observation* refit_relabel(Arena* arena, const Stored* stored, const Observation* perceived,
                                 TextList* warnings) {
  const EarlierObjects earlier = placed_in(arena, stored, perceived);
  bool* lacks_mask = NEW(arena, bool, earlier.count);
  const Observation* relabelled = relabel_by_earlier(arena, perceived, earlier, lacks_mask);
  for (int e = 0; e < earlier.count && relabelled; e++) {
    if (!lacks_mask[e]) continue;
    PUSH(arena, *warnings,
         arena_format(arena,
                      "\"%s\" has no mask, but the depth shows it where it was, so it is kept as a "
                      "hidden object is",
                      earlier.items[e].body.name));
  }
  return relabelled;
}

Refit* refit_create(Arena* arena, const Stored* stored, const Observation* perceived,
                    RefitOptions options) {
  Observation* aligned = COPY(arena, Observation, perceived, 1);
  const bool is_same_world = keep_earlier_scenery(arena, stored, options.single_table, aligned);
  Refit* refit = NEW(arena, Refit, 1);
  *refit = (Refit){stored, aligned, placed_in(arena, stored, aligned), .options = options};
  if (!is_same_world) {
    PUSH(
        arena, refit->warnings,
        arena_format(
            arena,
            "none of the scenery is where the earlier result has it, so the camera may have moved; "
            "give %s, or else every object counts as moved and hidden ones are dropped",
            perceived->is_from_flags ? "--camera-to-world to both fits"
                                     : "each view's \"camera_to_world\""));
  }
  refit->tracks = track_objects(arena, aligned, refit->earlier, options.by_name, options.threads);
  review_tracks(arena, is_same_world, refit);
  follow_tracks(arena, refit);
  return refit;
}

Refit* refit_revised(Arena* arena, const Refit* refit, const bool* is_failing) {
  Refit* revised = COPY(arena, Refit, refit, 1);
  revised->tracks = COPY(arena, Track, refit->tracks, refit->earlier.count);
  revised->warnings.capacity = revised->warnings.count;
  for (int b = 0; b < refit->observation->object_count; b++) {
    Track* track = refit->origins[b] < 0 ? NULL : &revised->tracks[refit->origins[b]];
    if (!is_failing[b] || !track || !track->is_located) continue;
    const bool is_hidden = track->fate == FATE_HIDDEN;
    *track = (Track){is_hidden ? FATE_WENT : track->fate, track->object, .shape = SHAPE_REBUILT};
    PUSH(arena, revised->warnings,
         arena_format(arena, "\"%s\" %s", refit->observation->objects[b].name,
                      is_hidden ? "is out of sight, but cannot rest where it was, so it is "
                                  "dropped; it may lie hidden somewhere else"
                                : "does not both fit and rest with what earlier views saw of it, "
                                  "so its shape is made from the present views alone"));
  }
  if (revised->warnings.count == refit->warnings.count) return NULL;
  follow_tracks(arena, revised);
  return revised;
}
