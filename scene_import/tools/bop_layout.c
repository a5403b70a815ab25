#include "scene_import/tools/bop_layout.h"

#include <string.h>

#include "core/text.h"
#include "scene_import/formats/text.h"

// The sensors that have depth images.
static Paths list_sensors(Arena* arena, const char* folder) {
  static const char kStart[] = "depth_";
  Paths names = {0}, sensors = {0};
  (void)folder_list(arena, folder, &names);
  for (int i = 0; i < names.count; i++) {
    if (!bytes_start_with(bytes_of(names.items[i]), kStart)) continue;
    const char* sensor = names.items[i] + strlen(kStart);
    if (file_exists(arena_format(arena, "%s/scene_camera_%s.json", folder, sensor)) ||
        file_exists(arena_format(arena, "%s/scene_gt_%s.json", folder, sensor)))
      PUSH(arena, sensors, sensor);
  }
  return sensors;
}

static bool has_sensor(Paths sensors, const char* name) {
  for (int i = 0; i < sensors.count; i++)
    if (strcmp(sensors.items[i], name) == 0) return true;
  return false;
}

static const char* joined(Arena* arena, Paths names) {
  Text text = {.arena = arena};
  for (int i = 0; i < names.count; i++) text_format(&text, "%s%s", i ? ", " : "", names.items[i]);
  return text.data;
}

// T-LESS names the sensor in its split's folder: test_primesense has camera_primesense.json.
static const char* find_common(Arena* arena, const char* folder, const char* suffix) {
  const char *split = path_canonical(arena, arena_format(arena, "%s/..", folder)),
             *own = *suffix || !split ? suffix : strchr(path_name(split), '_');
  static const char* const kPlaces[] = {"/../../camera", "/../camera", "/camera"};
  for (size_t i = 0; i < sizeof kPlaces / sizeof *kPlaces; i++) {
    const char* path = FIND_FILE(arena, arena_format(arena, "%s%s", folder, kPlaces[i]),
                                 arena_format(arena, "%s.json", own ? own : ""), ".json");
    if (path) return path;
  }
  return NULL;
}

static bool open_sensor(Fields tool, const char* folder, const char* name, BopSensors* sensors) {
  Arena* arena = tool.arena;
  BopSensor sensor = {*name ? arena_format(arena, "_%s", name) : "", tool, tool, tool};
  const char *cameras = arena_format(arena, "%s/scene_camera%s.json", folder, sensor.suffix),
             *truth = arena_format(arena, "%s/scene_gt%s.json", folder, sensor.suffix),
             *common = find_common(arena, folder, sensor.suffix);
  const bool has_cameras = file_exists(cameras);
  if ((!has_cameras && !common) || !file_exists(truth)) {
    return FIELDS_FAIL(
        tool, "%s is missing; name the folder of one annotated scene, such as ycbv/test/000048",
        has_cameras || common ? truth : cameras);
  }
  sensor.cameras.where = cameras;
  if ((has_cameras && !tool_read_json(tool, cameras, &sensor.cameras)) ||
      !tool_read_json(tool, truth, &sensor.truth) ||
      (common && !tool_read_json(tool, common, &sensor.common)))
    return false;
  PUSH(arena, *sensors, sensor);
  return true;
}

static bool open_default(Fields tool, const char* folder, Paths known, BopSensors* sensors) {
  // Those of XYZ-IBD, ITODD-MV and IPD. XYZ-IBD has a photoneo too.
  static const char* const kEvaluated[] = {"xyz", "3dlong", "photoneo"};
  if (!known.count || is_folder(arena_format(tool.arena, "%s/depth", folder)))
    return open_sensor(tool, folder, "", sensors);
  if (known.count == 1) return open_sensor(tool, folder, known.items[0], sensors);
  for (size_t i = 0; i < sizeof kEvaluated / sizeof *kEvaluated; i++) {
    if (!has_sensor(known, kEvaluated[i])) continue;
    import_warn(tool.options, tool.where,
                "of the sensors %s, %s is taken, which BOP evaluates; give --sensor for another",
                joined(tool.arena, known), kEvaluated[i]);
    return open_sensor(tool, folder, kEvaluated[i], sensors);
  }
  return FIELDS_FAIL(tool, "%s has the sensors %s; give one or more as --sensor", folder,
                     joined(tool.arena, known));
}

bool bop_open_sensors(Fields tool, const char* folder, const char* chosen, BopSensors* sensors) {
  const Paths known = list_sensors(tool.arena, folder);
  if (!chosen) return open_default(tool, folder, known, sensors);
  if (!known.count) return FIELDS_FAIL(tool, "%s names no sensors; remove --sensor", folder);
  Bytes rest = bytes_of(chosen);
  do {
    const char* name = bytes_text(tool.arena, trim(take_until(&rest, ',')));
    if (!has_sensor(known, name) || sensors->count == known.count) {
      return FIELDS_FAIL(tool, "--sensor is \"%.60s\"; give one or more of those with depth: %s",
                         chosen, joined(tool.arena, known));
    }
    if (!open_sensor(tool, folder, name, sensors)) return false;
  } while (rest.size);
  return true;
}

const char* bop_find_models(Arena* arena, const char* folder) {
  static const char* const kPlaces[] = {"../../models", "../../models_cad", "../../models_eval",
                                        "../models", "models"};
  for (size_t i = 0; i < sizeof kPlaces / sizeof *kPlaces; i++) {
    const char* place = arena_format(arena, "%s/%s", folder, kPlaces[i]);
    if (is_folder(place)) return place;
  }
  return NULL;
}
