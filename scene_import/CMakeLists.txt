atrest_stage(scene_import
  SOURCES arrays.c capture.c census.c cloud_camera.c cloud_file.c clouds.c codecs.c fields.c file.c
          frames.c ids.c image.c import.c inputs.c intrinsics.c json_build.c json_file.c labels.c manifest.c
          manifest_objects.c manifest_views.c mesh_colors.c mesh_file.c mesh_format.c mesh_scene.c
          npy.c numbers.c plausibility.c ply.c survey.c text.c tiff.c yaml_text.c
          tools/bop.c tools/convert.c tools/foundationpose.c tools/sam3d.c tools/write.c
  USES core geometry scene
  LIBRARIES assimp::assimp atrest::jansson atrest::lzf atrest::tiff atrest::yaml JPEG::JPEG
            PNG::PNG)
