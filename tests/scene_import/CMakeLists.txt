add_library(import_fixtures STATIC fixtures.c shot.c)
target_include_directories(import_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(import_fixtures PUBLIC atrest_scene_import test_harness)
foreach(name image mesh_file import capture library_folder priors tools fuzz)
  atrest_test(${name} LIBRARIES import_fixtures)
endforeach()
# The pipeline turns the public structs into a Manifest.
target_link_libraries(test_capture PRIVATE atrest_pipeline)
