atrest_stage(scene_import
  SOURCES
    import.c inputs.c labels.c library_folder.c messages.c proposals.c shape_groups.c shapes.c view_files.c
    checks/masks.c checks/plausibility.c checks/values.c
    formats/cloud_camera.c formats/cloud_file.c formats/codecs.c formats/image.c
    formats/intrinsics.c formats/json_file.c formats/mesh_colors.c formats/mesh_file.c
    formats/mesh_format.c formats/mesh_scene.c formats/npy.c formats/numbers.c formats/ply.c
    formats/text.c formats/tiff.c formats/yaml_text.c
    manifest/fields.c manifest/ids.c manifest/manifest.c manifest/mask_files.c manifest/read.c
    manifest/write.c
    tools/bop.c tools/convert.c tools/foundationpose.c tools/sam3d.c
  USES core geometry scene
  LIBRARIES assimp::assimp atrest::lzf atrest::tiff atrest::yaml JPEG::JPEG PNG::PNG)
