// What the report says of the variants.
#ifndef ATREST_REPORT_VARIANTS_H_
#define ATREST_REPORT_VARIANTS_H_

#include "core/json.h"
#include "geometry/vec.h"

typedef struct {
  const char* name;
  double mass, friction, fit;
  Vec3 center;                      ///< of mass, in its own frame
  double seen_shift, hidden_shift;  ///< m; from the main scene's surface
  double forecast;                  ///< m; of its drift
  bool is_restrained;
} VariantObject;

typedef struct {
  const char* file;    ///< its model; NULL if no draw passed
  const char* reason;  ///< why none did, or NULL
  int attempts;        ///< the tests in MuJoCo that it took
  double support_friction;
  VariantObject* objects;
  int object_count;
} VariantReport;

typedef struct {
  VariantReport* items;
  int count;
} VariantReports;

json_t* describe_variants(VariantReports variants);

#endif  // ATREST_REPORT_VARIANTS_H_
