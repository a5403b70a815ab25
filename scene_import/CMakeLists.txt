atrest_stage(scene_import
  SOURCES clouds.c fields.c file.c image.c import.c json_file.c manifest.c mesh_file.c
          mesh_format.c plausibility.c
  USES core geometry
  LIBRARIES assimp::assimp atrest::jansson JPEG::JPEG PNG::PNG)
