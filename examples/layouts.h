// The kinds of scene that are arranged by design. Each picks random sizes and places its objects
// near where they should rest. The simulation then decides whether the scene is kept.
#ifndef ATREST_EXAMPLES_LAYOUTS_H_
#define ATREST_EXAMPLES_LAYOUTS_H_

#include "examples/draft.h"

void layout_table(Draft* draft);
void layout_tower(Draft* draft);
void layout_lean(Draft* draft);
void layout_nest(Draft* draft);
void layout_overhang(Draft* draft);
void layout_counterweight(Draft* draft);
void layout_floating(Draft* draft);
void layout_slope(Draft* draft);

// These have furniture.
void layout_demo(Draft* draft);
void layout_shelf(Draft* draft);
void layout_step(Draft* draft);
void layout_board(Draft* draft);
void layout_wall(Draft* draft);
void layout_poster(Draft* draft);

#endif  // ATREST_EXAMPLES_LAYOUTS_H_
