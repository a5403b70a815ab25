# Any build compiles these sources, so that they are linted and kept in step. Only one with
# ATREST_FUZZ links them.
if(ATREST_FUZZ)
  # The search is guided by the coverage of the readers, and not by that of the geometry they call.
  foreach(stage scene_import mjcf_export pipeline)
    target_compile_options(atrest_${stage} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
endif()

add_library(fuzz_bundle STATIC bundle.c)
target_include_directories(fuzz_bundle PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(fuzz_bundle PUBLIC atrest_scene_import)

add_library(fuzz_driver STATIC driver.c)
target_link_libraries(fuzz_driver PUBLIC fuzz_bundle)
target_link_options(fuzz_driver INTERFACE
  -fsanitize=fuzzer LINKER:--wrap=arena_alloc,--wrap=arena_alloc_unset,--wrap=file_read
  LINKER:--undefined=LLVMFuzzerCustomMutator)

add_library(seed_recorder OBJECT seed_recorder.c)
target_link_libraries(seed_recorder PUBLIC fuzz_bundle)
foreach(call file_read mesh_scene_read import_scene library_list convert_to_manifest)
  target_link_options(seed_recorder INTERFACE LINKER:--wrap=${call})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  if(ATREST_FUZZ)
    add_executable(${name} ${source})
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE fuzz_driver)
endforeach()
target_link_libraries(fuzz_manifest PRIVATE atrest_pipeline)
target_link_libraries(fuzz_stored PRIVATE atrest_pipeline)
