#include "report/fields.h"

#include "core/statistics.h"

const Unit kCount = {NULL, 1, ""}, kRatio = {"", 1, ""}, kSeconds = {"s", 1, "_s"},
           kMilliseconds = {"ms", 1e3, "_s"}, kMillimetres = {"mm", 1e3, "_m"},
           kDegrees = {"°", 180 / M_PI, "_rad"}, kKilograms = {"kg", 1, "_kg"},
           kMicrojoules = {"µJ", 1e6, "_J"}, kWeights = {"weights", 1, ""},
           kMetresPerSecond = {"m/s", 1, "_m_per_s"},
           kMillimetresPerSecond = {"mm/s", 1e3, "_m_per_s"},
           kRadiansPerSecond = {"rad/s", 1, "_rad_per_s"};

// clang-format off
#define FIGURE(suite, key, label, unit) {#key, label, &(unit), offsetof(Case, figures.suite.key)}
#define SAMPLE(key, label, unit) {#key, label, &(unit), offsetof(Sample, key)}
#define OPTION(key, label, unit) {#key, label, &(unit), offsetof(ValidateOptions, key)}
#define SNAPSHOT(key, label, unit) \
  {#key "_before", label " before", &(unit), offsetof(Case, figures.settle.before.key)}, \
  {#key "_after", label " after", &(unit), offsetof(Case, figures.settle.after.key)}

static const Field kSettleFigures[] = {
    FIGURE(settle, drift, "Drift", kMillimetres),
    FIGURE(settle, rotation, "Rotation", kDegrees),
    FIGURE(settle, penetration, "Penetration", kMillimetres),
    FIGURE(settle, kinetic_energy, "Kinetic energy", kMicrojoules),
    FIGURE(settle, jitter, "Jitter", kMillimetresPerSecond),
    FIGURE(settle, tilt, "Tilt survived", kDegrees),
    {0}};

const Field kSnapshotFields[] = {
    FIGURE(settle, moved, "Surface moved", kMillimetres),
    SNAPSHOT(penetration, "Penetration", kMillimetres),
    SNAPSHOT(kinetic_energy, "Kinetic energy", kMicrojoules),
    SNAPSHOT(residual, "Residual", kWeights),
    {0}};

static const Field kSettleSeries[] = {
    SAMPLE(drift, "Drift", kMillimetres),
    SAMPLE(rotation, "Rotation", kDegrees),
    SAMPLE(penetration, "Penetration", kMillimetres),
    SAMPLE(kinetic_energy, "Kinetic energy", kMicrojoules),
    SAMPLE(total_energy, "Change of total energy", kMicrojoules),
    {0}};

static const Field kDropFigures[] = {
    FIGURE(drop, dt, "dt", kMilliseconds),
    FIGURE(drop, substeps, "Substeps", kCount),
    FIGURE(drop, timestep, "Inner step", kMilliseconds),
    FIGURE(drop, updates, "Updates", kCount),
    FIGURE(drop, samples, "Samples", kCount),
    FIGURE(drop, first_contact, "First contact", kSeconds),
    FIGURE(drop, penetration_proxy, "Penetration proxy", kMillimetres),
    FIGURE(drop, separated, "Time separated", kSeconds),
    FIGURE(drop, rebound_speed, "Rebound", kMetresPerSecond),
    FIGURE(drop, tail_error, "Tail error", kMillimetres),
    {0}};

static const Field kDropSeries[] = {
    SAMPLE(height, "Height", kMillimetres),
    SAMPLE(vertical_speed, "Vertical speed", kMetresPerSecond),
    SAMPLE(clearance, "Clearance", kMillimetres),
    SAMPLE(contacts, "Contacts", kCount),
    {0}};

static const Field kSlideFigures[] = {
    FIGURE(slide, friction, "Friction", kRatio),
    FIGURE(slide, coulomb_distance, "Coulomb's distance", kMillimetres),
    FIGURE(slide, stop_distance, "Stop distance", kMillimetres),
    FIGURE(slide, stop_time, "Stop time", kSeconds),
    FIGURE(slide, final_speed, "Final speed", kMetresPerSecond),
    {0}};

static const Field kSlideSeries[] = {
    SAMPLE(position, "Position", kMillimetres),
    SAMPLE(speed, "Speed", kMetresPerSecond),
    SAMPLE(angular_speed, "Angular speed", kRadiansPerSecond),
    {0}};

static const Field kStepFigures[] = {
    FIGURE(step, timestep, "Step", kMilliseconds),
    FIGURE(step, drift, "Drift", kMillimetres),
    FIGURE(step, penetration, "Penetration", kMillimetres),
    {0}};

static const Field kStepSeries[] = {
    SAMPLE(drift, "Largest drift", kMillimetres),
    SAMPLE(penetration, "Largest penetration", kMillimetres),
    {0}};

const Field kLargestStepFields[] = {
    FIGURE(step, timestep, "Largest step at rest", kMilliseconds),
    {0}};

const Field kTravelFields[] = {
    FIGURE(travel, thickness, "Thinnest hull", kMillimetres),
    FIGURE(travel, speed, "Speed", kMetresPerSecond),
    FIGURE(travel, travel, "Travel in one step", kMillimetres),
    FIGURE(travel, safe_timestep, "Longest safe step", kMilliseconds),
    {0}};

const Field kThresholdFields[] = {
    OPTION(drift_limit, "Drift limit", kMillimetres),
    OPTION(penetration_limit, "Penetration limit", kMillimetres),
    OPTION(energy_limit, "Energy limit, as a height", kMillimetres),
    OPTION(tilt_limit, "Tilt limit", kDegrees),
    OPTION(drop_height, "Drop height", kMillimetres),
    OPTION(slide_speed, "Slide speed", kMetresPerSecond),
    OPTION(stop_speed, "Stop speed", kMetresPerSecond),
    OPTION(stop_window, "Stop window", kSeconds),
    {0}};
// clang-format on

const SuiteFields* suite_fields(Suite suite) {
  static const SuiteFields suites[SUITE_COUNT] = {
      [SUITE_SETTLE] = {"Settle", "body", kSettleFigures, kSettleSeries},
      [SUITE_DROP] = {"Drop", "case", kDropFigures, kDropSeries},
      [SUITE_SLIDE] = {"Slide", "case", kSlideFigures, kSlideSeries},
      [SUITE_STEP] = {"Step size", "setting", kStepFigures, kStepSeries}};
  return &suites[suite];
}

Spread field_spread(Arena* scratch, const Field* field, Cases cases) {
  double sign = field->offset == offsetof(Case, figures.settle.tilt) ? -1 : 1;
  double* values = NEW(scratch, double, cases.count);
  int count = 0;
  Spread spread = {NAN, NAN, NAN, NULL};
  for (int i = 0; i < cases.count; i++) {
    double value = field_value(field, &cases.items[i]);
    if (!isfinite(value)) continue;
    if (count == 0 || sign * value > sign * spread.worst)
      spread = (Spread){.worst = value, .worst_name = cases.items[i].check.name};
    values[count++] = value;
  }
  if (count == 0) return spread;
  spread.median = quantile(values, count, 0.5);
  spread.p95 = quantile(values, count, sign > 0 ? 0.95 : 0.05);
  return spread;
}
