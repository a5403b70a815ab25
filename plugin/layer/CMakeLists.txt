atrest_stage(layer
  SOURCES decoder.c layer.c
  USES simulator sensor)

# The layer's sources go beside the engine, which compiles them for a host with another MuJoCo.
set(sources
  geometry/vec.c geometry/vec.h simulator/convert.h simulator/embed.c simulator/embed.h
  plugin/layer/decoder.c plugin/layer/decoder.h plugin/layer/layer.c plugin/layer/layer.h
  plugin/sensor/reading.c plugin/sensor/reading.h plugin/sensor/sensor.c plugin/sensor/sensor.h)
file(REMOVE_RECURSE ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${ATREST_LAYER_FOLDER})
foreach(source ${sources})
  string(REGEX REPLACE "^plugin/" "" included_as ${source})
  configure_file(${PROJECT_SOURCE_DIR}/${source}
    ${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/${ATREST_LAYER_FOLDER}/${included_as} COPYONLY)
endforeach()
