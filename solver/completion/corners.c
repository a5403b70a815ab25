#include "solver/completion/corners.h"

#include "solver/completion/room.h"
#include "solver/tuning.h"

// One or two points may lie on the plane of a face by chance.
enum { LEAST_POINTS = 3 };

// How far a point lies beyond a side, if it is on a seen face that the side bounds; otherwise 0.
static double beyond_side(const Guess* guess, int side, Vec3 point) {
  const Vec3 p = guess_local(guess, point);
  const double band = kFaceBand * guess->noise;
  double outside[6];
  bool is_on_face = false;
  for (int k = 0; k < 6; k++) {
    outside[k] = dot(sub(p, k < 3 ? guess->box.low : guess->box.high), side_normal(k));
    if (k % 3 == side % 3) continue;
    if (outside[k] > band) return 0;
    is_on_face |= guess->is_seen[k] && outside[k] > -band;
  }
  return is_on_face ? outside[side] : 0;
}

void grow_to_corners(const Scene* scene, Guess* guesses, int b) {
  Guess* guess = &guesses[b];
  const Silhouette lines = scene->silhouettes[b];
  for (int side = 0; side < 6 && guess->form == FORM_BOX; side++) {
    if (guess->is_seen[side]) continue;
    double room = -1, farthest = 0;
    int count = 0;
    for (int i = 0; i < lines.count; i++) {
      const SightLine* line = &lines.items[i];
      const Vec3 point = add_scaled(line->eye, line->direction, line->range);
      const double out = line->range > 0 ? beyond_side(guess, side, point) : 0;
      if (out < kFarExit * guess->noise || scenery_height(scene, point) < kSpillBand * guess->noise)
        continue;
      if (room < 0)  // most sides have no such point
        find_room(scene, guesses, b, side, kLongestGrowth * guess->noise, GROW_TO_EMPTY, &room);
      if (out > room + kGrowthStep * guess->noise) continue;
      count++;
      farthest = greater(farthest, out);
    }
    if (count >= LEAST_POINTS) move_side(guess, side, farthest);
  }
}
