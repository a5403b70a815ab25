#include "layer/layer.h"

#include "layer/decoder.h"
#include "sensor/sensor.h"

// One set of headers serves builds of MuJoCo in single and in double precision. In single
// precision, the library clears only half of the number.
static bool has_same_precision(void) {
  mjtNum number = 0.1;
  mju_zero(&number, 1);
  return number == 0;
}

LayerOutcome atrest_layer_install(const LayerServices* services) {
  if (mj_version() != mjVERSION_HEADER || !has_same_precision()) return LAYER_MISMATCH;
  sensor_register();
  return decoder_register(services) ? LAYER_INSTALLED : LAYER_SENSOR_ONLY;
}
