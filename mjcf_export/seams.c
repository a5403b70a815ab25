// The rims' points go into a hashed grid, whose cells are wide enough that all points within reach
// of one lie in the eight cells around it, and mostly in fewer.
#include "mjcf_export/seams.h"

// Two charts' rims are of one seam if they come this near, and a cell is this wide, in texels.
static const float kSeamReach = 1.2F, kCellWidth = 4;
// Charts that look this nearly opposite ways are two sides of a thin wall.
static const double kOpposite = -0.8;

typedef struct {
  float place[3];  // in cells, and positive
  int chart, texel;
} RimPoint;

typedef struct {
  RimPoint* points;  // by buckets
  int* ends;         // per bucket, after a 0
  unsigned mask;
} RimGrid;

static unsigned bucket_of(const RimGrid* grid, int x, int y, int z) {
  return ((unsigned)x * 73856093U ^ (unsigned)y * 19349663U ^ (unsigned)z * 83492791U) & grid->mask;
}

static unsigned own_bucket(const RimGrid* grid, const RimPoint* point) {
  return bucket_of(grid, (int)point->place[0], (int)point->place[1], (int)point->place[2]);
}

static RimGrid sort_into_grid(Arena* arena, const RimPoint* points, int count) {
  unsigned buckets = 1;
  while (buckets < (unsigned)count) buckets *= 2;
  const RimGrid grid = {NEW_UNSET(arena, RimPoint, count), NEW(arena, int, buckets + 2),
                        buckets - 1};
  for (int i = 0; i < count; i++) grid.ends[own_bucket(&grid, &points[i]) + 2]++;
  for (unsigned b = 0; b < buckets; b++) grid.ends[b + 2] += grid.ends[b + 1];
  for (int i = 0; i < count; i++)
    grid.points[grid.ends[own_bucket(&grid, &points[i]) + 1]++] = points[i];
  return grid;
}

// The texel of the nearest point within reach on another chart's rim, or -1.
static int nearest_across(const Atlas* atlas, const RimGrid* grid, const RimPoint* point) {
  const float reach = kSeamReach / kCellWidth, *place = point->place;
  const Vec3 normal = atlas->charts[point->chart].normal;
  float least = reach * reach;
  int nearest = -1;
  for (int z = (int)(place[2] - reach); z <= (int)(place[2] + reach); z++) {
    for (int y = (int)(place[1] - reach); y <= (int)(place[1] + reach); y++) {
      for (int x = (int)(place[0] - reach); x <= (int)(place[0] + reach); x++) {
        const int* range = &grid->ends[bucket_of(grid, x, y, z)];
        for (const RimPoint* other = grid->points + range[0]; other < grid->points + range[1];
             other++) {
          float gap2 = other->chart == point->chart ? 1 : 0;
          for (int k = 0; k < 3; k++)
            gap2 += (other->place[k] - place[k]) * (other->place[k] - place[k]);
          if (gap2 >= least || dot(atlas->charts[other->chart].normal, normal) <= kOpposite)
            continue;
          least = gap2;
          nearest = other->texel;
        }
      }
    }
  }
  return nearest;
}

// A rim is over a texel wide, so the black squares of a chessboard are enough.
static bool is_taken(const Texel* texel) {
  return texel->is_rim && (texel->x + texel->y) % 2 == 0;
}

static RimPoint* rim_points(Arena* arena, const Atlas* atlas, int* count) {
  const double width = kCellWidth * atlas->texel_size;
  const Vec3 origin = sub(atlas->box.low, vec3(width, width, width));
  *count = 0;
  for (int i = 0; i < atlas->texel_count; i++) *count += is_taken(&atlas->texels[i]);
  RimPoint *points = NEW_UNSET(arena, RimPoint, *count), *next = points;
  for (int i = 0; i < atlas->texel_count; i++) {
    if (!is_taken(&atlas->texels[i])) continue;
    const Vec3 p = scale(sub(texel_point(&atlas->texels[i]), origin), 1 / width);
    *next++ = (RimPoint){{(float)p.x, (float)p.y, (float)p.z}, atlas->texels[i].chart, i};
  }
  return points;
}

Seams seams_find(Arena* arena, const Atlas* atlas) {
  Arena* scratch = arena_child(arena);
  int count;
  const RimPoint* points = rim_points(scratch, atlas, &count);
  const RimGrid grid = sort_into_grid(scratch, points, count);
  Seams seams = {NEW_UNSET(arena, Seam, count), 0, count};
  for (const RimPoint* rim = points; rim < points + count; rim++) {
    const int found = nearest_across(atlas, &grid, rim);
    if (found < 0) continue;
    const Vec3 point = texel_point(&atlas->texels[rim->texel]);
    const Texel* other = &atlas->texels[found];
    Tap* sides = seams.items[seams.count].sides;
    seams.count += atlas_tap(atlas, rim->chart, point, &sides[0]) &&
                   (atlas_tap(atlas, other->chart, point, &sides[1]) ||
                    atlas_tap(atlas, other->chart, texel_point(other), &sides[1]));
  }
  arena_release(scratch);
  return seams;
}
