// How far a side of a guess can move out. It is tested on a grid of samples, which move in steps
// until they enter empty space or another body.
#ifndef ATREST_SOLVER_COMPLETION_ROOM_H_
#define ATREST_SOLVER_COMPLETION_ROOM_H_

#include "solver/completion/guess.h"
#include "solver/scene.h"

enum { SIDE_SAMPLES = 7, NOBODY = -1 };

typedef enum { STOP_LIMIT, STOP_EMPTY, STOP_SOLID } Stop;

/// What stops a side that moves out, from the strictest rule to the most lenient.
typedef enum {
  GROW_TO_UNREAD,    ///< pixels without a reading stop it, as empty space does
  GROW_TO_EMPTY,     ///< only empty space stops it
  GROW_FOR_BALANCE,  ///< balance needs it, so a little of it may enter empty space
} GrowthRule;

typedef struct {
  double low, high;
} Heights;

/// A point of a grid over one side, a little inside its rim and `out` beyond it, in the model's
/// frame.
Vec3 side_point(const Guess* guess, int side, int index, double out);

/// The share of the block's sides that a camera saw through.
double guess_emptiness(const Guess* guess, const Visibility* visibility);

enum { LISTED_NEIGHBORS = 48 };

/// The bodies other than `body` that may reach into a region, the scenery first. If they are too
/// many to list, all from place `rest` on in that order count too.
typedef struct {
  int body, count, rest;
  int others[LISTED_NEIGHBORS];
  Box boxes[LISTED_NEIGHBORS];
} Neighbors;

/// Here and below, `guesses` is per body, and those of bodies that have hulls are not used.
Neighbors neighbors_in(const Scene* scene, const Guess* guesses, int b, Box region);

/// The neighbour that holds a point of their region, or NOBODY.
int holder_of(const Scene* scene, const Guess* guesses, const Neighbors* near, Vec3 p);

Heights heights_of(const Scene* scene, const Guess* guesses, int b);

/// Finds how far a side can move before a camera would see it, or it runs into another body.
Stop find_room(const Scene* scene, const Guess* guesses, int b, int side, double limit,
               GrowthRule rule, double* room);

#endif  // ATREST_SOLVER_COMPLETION_ROOM_H_
