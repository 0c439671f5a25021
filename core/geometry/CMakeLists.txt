target_sources(clab_core PRIVATE
  body.c
  joint.c
  mass.c
  outline.c
  range.c
  scene.c
  scene_hash.c
  shape.c
  traits.c
  vertex_pool.c
)
