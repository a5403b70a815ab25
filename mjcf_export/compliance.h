// Soft contacts for simulators that take them as a spring and a damper at each point.
#ifndef ATREST_MJCF_EXPORT_COMPLIANCE_H_
#define ATREST_MJCF_EXPORT_COMPLIANCE_H_

#include "scene/model.h"

typedef struct {
  double stiffness;  ///< N/m
  double damping;    ///< N·s/m
} Compliance;

/// Of a body that is not static, in a model that has a clearance. Static bodies stay rigid.
Compliance soft_compliance(const Model* model, int body);

#endif  // ATREST_MJCF_EXPORT_COMPLIANCE_H_
