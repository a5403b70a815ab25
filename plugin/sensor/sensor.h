// The engine plugin atrest.rest: a sensor that tells how far a body is from rest.
#ifndef ATREST_SENSOR_SENSOR_H_
#define ATREST_SENSOR_SENSOR_H_

#define SENSOR_PLUGIN "atrest.rest"

/// Registers the plugin with MuJoCo, unless this or another copy of the library already has.
void sensor_register(void);

#endif  // ATREST_SENSOR_SENSOR_H_
