// atrest import
#include <stdio.h>

#include "commands.h"
#include "terminal.h"

static const char kIntro[] =
    "usage: atrest import bop|foundationpose|sam3d FOLDER... -o SCENE.json [options]\n"
    "\n"
    "Writes a manifest for another tool's output. FOLDER is a BOP scene, each object's\n"
    "FoundationPose data, or the output of SAM 3D Objects.\n";

static const char kOutro[] = "Exit code: 0 written; 2 bad input or usage, nothing written.\n";

typedef struct {
  AtrestImport source;
  const char* manifest;
  Words meshes, poses, mesh_units;
} Import;

static void add_flags(Command* command, Import* self) {
  AtrestImport* source = &self->source;
  // clang-format off
  command_add(command, (Flag[]){
      {"output", "FILE", "the manifest to write", .text = &self->manifest, .letter = 'o'},
      {"frame", "ID", "which image; for bop also several, as in 3,40 (default the first)",
       .text = &source->frame},
      {"mesh", "PATH", "bop: the models' folder; foundationpose: once per object",
       .list = &self->meshes},
      {"poses", "PATH", "bop: a results CSV; foundationpose: each run's debug folder",
       .list = &self->poses},
      {"no-poses", "", "leave out the poses, so that they are searched for",
       .on = &source->no_poses},
      {"mesh-unit", "METRES", "of the meshes' lengths; once, or once per object",
       .list = &self->mesh_units},
      {"shape", "rough|fixed", "whether the fit may adjust the meshes (default fixed for bop)",
       .text = &source->shape},
      {"sensor", "NAME", "bop: which of an industrial set's; also several, as in xyz,photoneo",
       .text = &source->sensor},
      {"depth", "FILE", "the depth image; sam3d needs it", .text = &source->depth},
      {"depth-unit", "METRES", "of a depth value", .number = &source->depth_unit},
      {"intrinsics", "FILE", "the camera's; sam3d needs it", .text = &source->intrinsics},
      {"camera", "NAME", "which of several in the intrinsics' file", .text = &source->camera},
      {"images", "KIND", "raw, if they still have the lens's distortion, or rectified",
       .text = &source->images},
      {"color", "FILE", "a picture aligned with the depth", .text = &source->color},
      {"ignore-mask", "FILE", "what hides the scene, such as an arm", .text = &source->ignore_mask},
      {.name = ""}});
  // clang-format on
}

int run_import(int count, char** words) {
  ProgressLine line = progress_line_start(true);
  Import self = {
      .source = {.size = sizeof(AtrestImport), .warning = progress_line_warn, .user = &line}};
  Command command = {.name = "import", .intro = kIntro, .outro = kOutro};
  Words operands;
  int code, object_count;
  add_flags(&command, &self);
  if (!command_parse(&command, count, words, &operands, &code)) return code;
  if (operands.count < 2)
    return command_refuse(&command, "import needs bop, foundationpose or sam3d, and a folder");
  if (!self.manifest)
    return command_refuse(&command, "import needs a file to write, such as -o scene.json");

  AtrestImport* source = &self.source;
  source->format = operands.items[0];
  source->folders = operands.items + 1;
  source->folder_count = operands.count - 1;
  source->meshes = self.meshes.items;
  source->mesh_count = self.meshes.count;
  source->poses = self.poses.items;
  source->pose_count = self.poses.count;
  double units[MOST_WORDS];
  for (int i = 0; i < self.mesh_units.count; i++) {
    const char* word = self.mesh_units.items[i];
    if (!read_number(word, 1, &units[i]))
      return command_refuse(&command, "--mesh-unit needs a number, not '%s'", word);
  }
  source->mesh_units = units;
  source->mesh_unit_count = self.mesh_units.count;
  AtrestError error;
  if (atrest_import(source, self.manifest, &object_count, &error) != ATREST_OK)
    return print_error(&error);
  printf("%d object%s: %s\n", object_count, object_count == 1 ? "" : "s", self.manifest);
  return EXIT_DONE;
}
