// A pile is a set of free bodies that sites connect. Its forces do not depend on any other pile.
#ifndef ATREST_SOLVER_CONTACT_PILES_H_
#define ATREST_SOLVER_CONTACT_PILES_H_

#include "solver/contact/sites.h"

typedef struct {
  LIST(int) bodies, sites;  ///< both ascending
} Pile;

typedef struct {
  Pile* items;
  int count;
  int* numbers;  ///< per body: its pile, or -1 if it is not free
  int* slots;    ///< per body: its place among the bodies of its pile, or -1
} Piles;

Piles piles_find(Arena* arena, const Scene* scene, Pairs pairs, Sites sites);

/// `marked` is per body, and NULL stands for all.
static inline bool pile_has_any(const Pile* pile, const bool* marked) {
  bool any = !marked;
  for (int i = 0; i < pile->bodies.count && !any; i++) any = marked[pile->bodies.items[i]];
  return any;
}

#endif  // ATREST_SOLVER_CONTACT_PILES_H_
