// Many small heaps on one large table, for measuring how a fit grows with its objects.
#ifndef ATREST_EXAMPLES_HEAPS_H_
#define ATREST_EXAMPLES_HEAPS_H_

#include "examples/pile.h"

/// A larger scene repeats its heaps, so that its time does not depend on which ones it drew.
enum { HEAP_OBJECTS = 5, DISTINCT_HEAPS = 20 };

/// The layout and the settling of one heap.
void layout_heap(Draft* draft);
bool heap_settle(Draft* draft, Physics* physics);

/// Sets the heaps out in rows, over and over, until the draft has its number of objects. Its camera
/// gets as many pixels as show each heap alike.
void heaps_arrange(Draft* draft, const ExampleTruth* heaps, int heap_count);

#endif  // ATREST_EXAMPLES_HEAPS_H_
