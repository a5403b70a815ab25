#include "solver/completion/unread.h"

#include "solver/completion/room.h"
#include "solver/tuning.h"

enum { MOST_MOVES = 3, HALVINGS = 8 };

static bool meets_line(const Guess* guess, const SightLine* line) {
  const double middle = dot(sub(guess_center(guess), line->eye), line->direction),
               reach = box_diagonal(guess->box) / 2, stride = kGrowthStep * guess->noise;
  for (int step = 0; step * stride < 2 * reach; step++) {
    if (guess_holds(guess, add_scaled(line->eye, line->direction, middle - reach + step * stride)))
      return true;
  }
  return false;
}

// The lines without a depth that the guess meets once a side has moved out.
static int lines_met(Guess guess, int side, double out, Silhouette lines) {
  move_side(&guess, side, out);
  int count = 0;
  for (int i = 0; i < lines.count; i++)
    count += lines.items[i].range == 0 && meets_line(&guess, &lines.items[i]);
  return count;
}

// The shortest move within `room` that meets as many lines.
static double shortest_move(const Guess* guess, int side, double room, int met, Silhouette lines) {
  double low = 0;
  for (int k = 0; k < HALVINGS; k++) {
    const double middle = (low + room) / 2;
    *(lines_met(*guess, side, middle, lines) < met ? &low : &room) = middle;
  }
  return room;
}

void grow_to_silhouette(const Scene* scene, Guess* guesses, int b) {
  const Silhouette lines = scene->silhouettes[b];
  Guess* guess = &guesses[b];
  for (int move = 0; move < MOST_MOVES && share_without_depth(lines) > kLeastUnread; move++) {
    int best = -1, most = lines_met(*guess, 0, 0, lines) + (int)(kLeastUnread * lines.count);
    double best_room = 0;
    for (int side = 0; side < 6; side++) {
      if (guess->is_seen[side]) continue;
      double room;
      find_room(scene, guesses, b, side, kLongestGrowth * guess->noise, GROW_TO_UNREAD, &room);
      const int met = lines_met(*guess, side, room, lines);
      if (met <= most) continue;
      most = met;
      best = side;
      best_room = room;
    }
    if (best < 0) return;
    // The lines are sparse at a corner, so the side ends between the last of them and empty space.
    const double least = shortest_move(guess, best, best_room, most, lines);
    move_side(guess, best, least + lesser(best_room - least, kSolidDepth * guess->noise) / 2);
    guess->is_seen[best] = true;
  }
}
