atrest_stage(report
  SOURCES comparison.c data_url.c fields.c fit_page.c json.c page.c plot.c render.c report.c
          shapes.c validation_json.c validation_page.c validation_report.c
  USES core geometry scene simulator validation
  LIBRARIES atrest::jansson JPEG::JPEG)
