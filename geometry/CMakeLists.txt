atrest_stage(geometry
  SOURCES box_tree.c depth_buffer.c distance.c enclosed.c face_table.c flat_polygon.c hull.c
          kdtree.c keyed_sort.c lens.c mass.c mesh.c mesh_samples.c polygon.c primitive.c
          quickhull.c rays.c shells.c union.c vec.c voxels.c
          sparse/cholesky.c sparse/elimination.c sparse/levers.c sparse/sparse.c
  USES core
  LIBRARIES atrest::camd atrest::ccd atrest::qhull)
