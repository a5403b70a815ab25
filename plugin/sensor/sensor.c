// Sensors may share an instance. Its state has one number for each: how long the body has been
// within the limits. Only a step changes that, so mj_forward can be called any number of times.
// The limits are read from the model at each use: Python pickles mjData's `plugin_data` as raw
// bytes, so a pointer there would crash the receiver.
#include "sensor/sensor.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

#include "sensor/reading.h"
#include "simulator/convert.h"

// Where each output starts.
enum { DRIFT = 0, ROTATION = 1, ENERGY = 2, PENETRATION = 3, FORCE = 4, TORQUE = 7, AT_REST = 10 };
enum { OUTPUT_COUNT = AT_REST + 1 };

enum { DURATION, MAX_SPEED, MAX_WRENCH, MAX_DRIFT, MAX_ROTATION, MAX_PENETRATION, LIMIT_COUNT };
static const char* const kAttributes[LIMIT_COUNT] = {
    "duration", "max_speed", "max_wrench", "max_drift", "max_rotation", "max_penetration"};
// The duration outlasts the pause at the end of a sway. The speed and the wrench are above the
// chatter of stiff contacts. A body may come to rest anywhere, so the others are off.
static const double kDefaults[LIMIT_COUNT] = {0.2, 1e-3, 0.05, INFINITY, INFINITY, INFINITY};

// The sum of the steps may fall short of the duration by this share of a step, through rounding.
static const double kStepSlack = 1e-3;

// NAN unless the text is one number, written with a point whatever the host's locale.
static double parse_number(const char* text) {
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  if (!plain) return NAN;
  locale_t host = uselocale(plain);
  char* end;
  double value = strtod(text, &end);
  uselocale(host);
  freelocale(plain);
  return end > text && end[strspn(end, " \t\r\n")] == '\0' ? value : NAN;
}

typedef struct {
  double values[LIMIT_COUNT];
} Limits;

static Limits read_limits(const mjModel* model, int instance) {
  Limits limits;
  for (int i = 0; i < LIMIT_COUNT; i++) {
    const char* text = mj_getPluginConfig(model, instance, kAttributes[i]);
    limits.values[i] = text && *text ? parse_number(text) : kDefaults[i];
  }
  return limits;
}

// The instance's next sensor after `sensor`, or its first after -1; -1 if there is none.
static int next_sensor(const mjModel* model, int instance, int sensor) {
  while (++sensor < model->nsensor)
    if (model->sensor_plugin[sensor] == instance) return sensor;
  return -1;
}

static int count_states(const mjModel* model, int instance) {
  int count = 0;
  for (int s = -1; (s = next_sensor(model, instance, s)) >= 0;) count++;
  return count;
}

static int count_outputs(const mjModel* model, int instance, int sensor) {
  (void)model, (void)instance, (void)sensor;
  return OUTPUT_COUNT;
}

// A plugin can give the cause of a failure only as a warning.
static bool check_instance(const mjModel* model, int instance) {
  const Limits limits = read_limits(model, instance);
  for (int i = 0; i < LIMIT_COUNT; i++) {
    if (limits.values[i] >= 0) continue;
    mju_warning(SENSOR_PLUGIN ": %s is \"%s\"; give a number that is not negative", kAttributes[i],
                mj_getPluginConfig(model, instance, kAttributes[i]));
    return false;
  }
  for (int s = -1; (s = next_sensor(model, instance, s)) >= 0;) {
    int type = model->sensor_objtype[s];
    if ((type == mjOBJ_BODY || type == mjOBJ_XBODY) && model->sensor_objid[s] > 0) continue;
    mju_warning(SENSOR_PLUGIN
                ": sensor %d \"%s\" is not on a body; give it objtype=\"body\" and the objname of "
                "a body other than the world",
                s, model->names + model->name_sensoradr[s]);
    return false;
  }
  return true;
}

static int init(const mjModel* model, mjData* data, int instance) {
  data->plugin_data[instance] = 0;
  return check_instance(model, instance) ? 0 : -1;
}

static void reset(const mjModel* model, mjtNum* state, void* plugin_data, int instance) {
  (void)plugin_data;
  mju_zero(state, model->plugin_statenum[instance]);
}

static bool within(Reading reading, const double* limits) {
  return reading.speed <= limits[MAX_SPEED] && norm(reading.force) <= limits[MAX_WRENCH] &&
         norm(reading.torque) <= limits[MAX_WRENCH] && reading.drift <= limits[MAX_DRIFT] &&
         reading.rotation <= limits[MAX_ROTATION] && reading.penetration <= limits[MAX_PENETRATION];
}

static void update_accelerations(const mjModel* model, mjData* data) {
#if mjVERSION_HEADER >= 3005000
  if (data->flg_rnepost) return;
#endif
  mj_rnePostConstraint(model, data);
}

static void compute(const mjModel* model, mjData* data, int instance, int capability) {
  (void)capability;
  const Limits limits = read_limits(model, instance);
  update_accelerations(model, data);
  const mjtNum* calm = data->plugin_state + model->plugin_stateadr[instance];
  double needed = limits.values[DURATION] - kStepSlack * model->opt.timestep;
  for (int s = -1; (s = next_sensor(model, instance, s)) >= 0; calm++) {
    Reading reading = reading_take(model, data, model->sensor_objid[s]);
    mjtNum* out = data->sensordata + model->sensor_adr[s];
    out[DRIFT] = reading.drift;
    out[ROTATION] = reading.rotation;
    out[ENERGY] = reading.energy;
    out[PENETRATION] = reading.penetration;
    store_vec(out + FORCE, reading.force);
    store_vec(out + TORQUE, reading.torque);
    out[AT_REST] = within(reading, limits.values) && *calm >= needed;
  }
}

// It measures again, since a cutoff or a delay may have changed what compute wrote.
static void advance(const mjModel* model, mjData* data, int instance) {
  const Limits limits = read_limits(model, instance);
  update_accelerations(model, data);
  mjtNum* calm = data->plugin_state + model->plugin_stateadr[instance];
  for (int s = -1; (s = next_sensor(model, instance, s)) >= 0; calm++) {
    bool still = within(reading_take(model, data, model->sensor_objid[s]), limits.values);
    *calm = still ? *calm + model->opt.timestep : 0;
  }
}

void sensor_register(void) {
  if (mjp_getPlugin(SENSOR_PLUGIN, NULL)) return;
  mjpPlugin plugin;
  mjp_defaultPlugin(&plugin);
  plugin.name = SENSOR_PLUGIN;
  plugin.nattribute = LIMIT_COUNT;
  plugin.attributes = kAttributes;
  plugin.capabilityflags = mjPLUGIN_SENSOR;
  plugin.needstage = mjSTAGE_ACC;
  plugin.nstate = count_states;
  plugin.nsensordata = count_outputs;
  plugin.init = init;
  plugin.reset = reset;
  plugin.compute = compute;
  plugin.advance = advance;
  mjp_registerPlugin(&plugin);
}
