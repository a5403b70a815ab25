#include "solver/alm/unknowns.h"

#include "core/kernel.h"
#include "solver/alm/tuning.h"
#include "solver/densities.h"
#include "solver/objective/dropping.h"
#include "solver/objective/objective.h"
#include "solver/tuning.h"

void freedom_allow(Freedom* freedom, Vec3 direction) {
  for (int i = 0; i < freedom->count; i++) direction = reject(direction, freedom->directions[i]);
  if (norm2(direction) > square(kNewDirection))
    freedom->directions[freedom->count++] = normalize(direction);
}

static void share_freedom(const Freedom* from, Freedom* to) {
  if (from->count && !to->count) freedom_allow(to, from->directions[0]);
}

void unknowns_number(Arena* arena, BodyUnknowns* own, int first) {
  const Body* body = own->body;
  const Freedom* near = COPY(arena, Freedom, own->freedoms, body->vertex_count);
  for (const Link* link = body->links.items; link < body->links.items + body->links.count; link++) {
    for (int k = 0; k < link->to.count; k++) {
      share_freedom(&near[link->vertex], &own->freedoms[link->to.vertex[k]]);
      share_freedom(&near[link->to.vertex[k]], &own->freedoms[link->vertex]);
    }
  }
  int count = 4 * (TILE_DENSITIES + (body->hull_count + 3) / 4);
  for (Freedom* freedom = own->freedoms; freedom < own->freedoms + body->vertex_count; freedom++) {
    for (int axis = 0; axis < 3 && body->vertex_count <= kWhollyFree; axis++)
      freedom_allow(freedom, unit_axis(axis));
    freedom->first = count;
    count += freedom->count;
  }
  own->first = first;
  own->size = (count + 3) / 4;
}

Vec3 unknowns_move(const BodyUnknowns* own, const Quad* x, int vertex) {
  const Quad* map = x + own->first;
  const Vec3 rest = own->body->rest[vertex];
  double mapped[3];
  for (int a = 0; a < 3; a++)
    mapped[a] = map[a][0] + map[a][1] * rest.x + map[a][2] * rest.y + map[a][3] * rest.z;
  Vec3 move = {mapped[0], mapped[1], mapped[2]};
  const Freedom* freedom = &own->freedoms[vertex];
  for (int i = 0; i < freedom->count; i++)
    move = add_scaled(move, freedom->directions[i], ((const double*)map)[freedom->first + i]);
  return move;
}

// ---- The objective, whose terms are in the vectors of a Motion

// What one such vector is made of.
typedef struct {
  Quad shares;  // of each of the map's tiles
  const Freedom* freedom;
} Source;

static Source* find_sources(Arena* arena, const BodyUnknowns* own) {
  static const Freedom kNone = {0};
  Source* sources = NEW(arena, Source, 4 + own->body->vertex_count);
  for (int k = 0; k < 4; k++) {
    sources[k].shares[k] = 1;
    sources[k].freedom = &kNone;
  }
  for (int v = 0; own->motion.body && v < own->body->vertex_count; v++) {
    const Vec3 rest = own->body->rest[v];
    if (own->motion.slots[v] != CARRIED)
      sources[own->motion.slots[v]] = (Source){{1, rest.x, rest.y, rest.z}, &own->freedoms[v]};
  }
  return sources;
}

static inline double* number_at(const Element* e, int row, int column) {
  return (double*)element_row(e, row) + column;
}

VECTOR_KERNEL static void add_rows(const Terms* terms, const Source* sources, Element* e) {
  for (const Row* row = terms->rows.items; row < terms->rows.items + terms->rows.count; row++) {
    Quad map[3] = {0};
    double slopes[3 * TERM_MAX_UNKNOWNS];
    int unknowns[3 * TERM_MAX_UNKNOWNS], count = 0;
    for (int k = 0; k < row->count; k++) {
      const Source* source = &sources[row->unknown[k]];
      map[0] += row->slope[k].x * source->shares;
      map[1] += row->slope[k].y * source->shares;
      map[2] += row->slope[k].z * source->shares;
      for (int i = 0; i < source->freedom->count; i++) {
        unknowns[count] = source->freedom->first + i;
        slopes[count++] = dot(row->slope[k], source->freedom->directions[i]);
      }
    }
    for (int a = 0; a < 3; a++) {
      const Quad weighted = row->weight * map[a];
      e->vector[a] += row->value * weighted;
      for (int r = 0; r < 4; r++)
        for (int b = 0; b <= a; b++) element_row(e, 4 * a + r)[b] += weighted[r] * map[b];
      for (int i = 0; i < count; i++) element_row(e, unknowns[i])[a] += slopes[i] * weighted;
    }
    for (int i = 0; i < count; i++) {
      const double weighted = row->weight * slopes[i];
      ((double*)e->vector)[unknowns[i]] += weighted * row->value;
      for (int j = 0; j < count; j++)
        *number_at(e, unknowns[i], unknowns[j]) += weighted * slopes[j];
    }
  }
}

// Most springs measure a move against that of the map, whose part in them then cancels.
VECTOR_KERNEL static void add_spring_to(const Spring* spring, const Source* sources, Element* e) {
  Quad shares = {0};
  Vec3 slopes[3 * TERM_MAX_UNKNOWNS];
  int unknowns[3 * TERM_MAX_UNKNOWNS], count = 0;
  for (int k = 0; k < spring->count; k++) {
    const Source* source = &sources[spring->unknown[k]];
    shares += spring->factor[k] * source->shares;
    for (int i = 0; i < source->freedom->count; i++) {
      unknowns[count] = source->freedom->first + i;
      slopes[count++] = scale(source->freedom->directions[i], spring->factor[k]);
    }
  }
  const bool has_map =
      fabs(shares[0]) + fabs(shares[1]) + fabs(shares[2]) + fabs(shares[3]) > 1e-12;
  const Quad weighted = spring->weight * shares;
  for (int a = 0; a < 3 && has_map; a++) {
    e->vector[a] += component(spring->value, a) * weighted;
    for (int r = 0; r < 4; r++) element_row(e, 4 * a + r)[a] += shares[r] * weighted;
    for (int i = 0; i < count; i++)
      element_row(e, unknowns[i])[a] += component(slopes[i], a) * weighted;
  }
  for (int i = 0; i < count; i++) {
    const Vec3 slope = scale(slopes[i], spring->weight);
    ((double*)e->vector)[unknowns[i]] += dot(slope, spring->value);
    for (int j = 0; j < count; j++)
      *number_at(e, unknowns[i], unknowns[j]) += dot(slope, slopes[j]);
  }
}

// ---- Gravity

void lump_mass(const Vec3* vertices, int count, Vec3 center, double* lumps) {
  Vec3 mean = {0};
  Mat3 scatter = {0};
  for (int i = 0; i < count; i++) mean = add_scaled(mean, vertices[i], 1.0 / count);
  for (int i = 0; i < count; i++)
    scatter = mat_add(scatter, outer(sub(vertices[i], mean), sub(vertices[i], mean)));
  Vec3 lean = mat_apply(mat_inverse(scatter), sub(center, mean));
  for (int i = 0; i < count; i++) lumps[i] = 1.0 / count + dot(lean, sub(vertices[i], mean));
}

// The torque starts at zero, since it is taken about the centre of mass. Densities only move weight
// within the body, so they leave the force as it is.
static void add_gravity(Arena* scratch, const BodyUnknowns* own, double gravity, Element* e) {
  const Body* body = own->body;
  const bool is_weighed = body->object->mass == 0 && body->object->density == 0;
  double* lumps = NEW(scratch, double, body->vertex_count);
  for (int h = 0; h < body->hull_count; h++) {
    const int first = body->first_vertex[h], end = body->first_vertex[h + 1];
    const double weight = gravity * body->shares[h].volume * body->densities[h] / own->unit;
    const Vec3 center =
        body->shares[h].volume > 1e-12 ? moments_center(body->shares[h]) : body->vertices[first];
    lump_mass(body->vertices + first, end - first, center, lumps + first);
    e->vector[TILE_FORCE][2] -= weight;
    for (int axis = 0; axis < 2; axis++) {
      const int row = 4 * TILE_TORQUE + axis;
      const Vec3 along =
          cross(vec3(0, 0, -weight / (kTorqueLength * body->radius)), unit_axis(axis));
      if (is_weighed)
        *number_at(e, 4 * TILE_DENSITIES + h, row) = dot(along, sub(center, own->center));
      for (int v = first; v < end; v++) {
        const Freedom* freedom = &own->freedoms[v];
        double moves[3] = {0};
        add_move_slopes(body->rest[v], freedom, scale(along, lumps[v]), element_row(e, row), moves);
        for (int i = 0; i < freedom->count; i++) *number_at(e, freedom->first + i, row) = moves[i];
      }
    }
  }
}

void unknowns_match(Arena* arena, Arena* scratch, const Scene* scene, const double* match_costs,
                    BodyUnknowns* own) {
  const Body* body = own->body;
  bool* loose = NEW(scratch, bool, body->vertex_count);
  for (int v = 0; v < body->vertex_count; v++) loose[v] = own->freedoms[v].count > 0;
  int vectors = 0;
  own->motion = motion_create(arena, body, loose, &vectors);
  objective_terms(arena, own->motion, &scene->visibility, 1, &own->terms);
  if (match_costs) drop_grown_matches(scratch, &own->terms, match_costs, objective_matches(body));
}

void unknowns_build(Arena* arena, Arena* scratch, const Scene* scene, BodyUnknowns* own) {
  const Body* body = own->body;
  Element e = element_create(scratch, own->size);
  const Source* sources = find_sources(scratch, own);
  add_rows(&own->terms, sources, &e);
  for (int i = 0; i < own->terms.springs.count; i++)
    add_spring_to(&own->terms.springs.items[i], sources, &e);
  double volume = 0;
  for (int h = 0; h < body->hull_count; h++) volume += body->shares[h].volume;
  const double mean_density = body_mass(body).mass / volume;
  for (int h = 0; h < body->hull_count; h++) {
    const int unknown = 4 * TILE_DENSITIES + h;
    *number_at(&e, unknown, unknown) = 1 / square(kDensitySigma);
    ((double*)e.vector)[unknown] = log(body->densities[h] / mean_density) / square(kDensitySigma);
  }
  if (own->is_free) add_gravity(scratch, own, scene->observation->gravity, &e);

  int* places = NEW(scratch, int, own->size);
  for (int i = 0; i < own->size; i++) places[i] = own->first + i;
  own->entries = element_entries(arena, &e, places);
  own->values = COPY(arena, Quad, e.vector, own->size);
}

// What some hulls gain is taken from all in proportion, so that the mass stays.
static void shift_densities(const double* gains, Body* body) {
  const double mass = body_mass(body).mass;
  for (int h = 0; h < body->hull_count; h++) body->densities[h] *= exp(gains[h]);
  body_set_mass(body, mass);
}

bool unknowns_apply(Arena* scratch, const BodyUnknowns* own, const Quad* x, Body* body,
                    double* match_costs) {
  const Quad* map = x + own->first;
  Vec3* step = NEW(scratch, Vec3, 4 + body->vertex_count);
  for (int k = 0; k < 4; k++) step[k] = vec3(map[0][k], map[1][k], map[2][k]);
  for (int v = 0; v < body->vertex_count; v++)
    if (own->motion.slots[v] != CARRIED) step[own->motion.slots[v]] = unknowns_move(own, x, v);
  note_match_costs(&own->terms, step, match_costs, objective_matches(body));
  motion_apply(own->motion, step, body);
  if (body->object->mass == 0 && body->object->density == 0)
    shift_densities((const double*)(map + TILE_DENSITIES), body);
  return body_rebuild(body);
}
