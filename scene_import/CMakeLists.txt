atrest_stage(scene_import
  SOURCES
    clouds.c import.c inputs.c labels.c view_files.c
    checks/census.c checks/plausibility.c
    formats/cloud_camera.c formats/cloud_file.c formats/codecs.c formats/image.c
    formats/intrinsics.c formats/json_file.c formats/mesh_colors.c formats/mesh_file.c
    formats/mesh_format.c formats/mesh_scene.c formats/npy.c formats/numbers.c formats/ply.c
    formats/text.c formats/tiff.c formats/yaml_text.c
    manifest/arrays.c manifest/capture.c manifest/fields.c manifest/ids.c manifest/json_build.c
    manifest/manifest.c manifest/objects.c manifest/survey.c manifest/views.c
    tools/bop.c tools/convert.c tools/foundationpose.c tools/sam3d.c tools/write.c
  USES core geometry scene
  LIBRARIES assimp::assimp atrest::jansson atrest::lzf atrest::tiff atrest::yaml JPEG::JPEG
            PNG::PNG)
