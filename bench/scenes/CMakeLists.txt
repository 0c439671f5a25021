target_sources(clab_bench PRIVATE
  builder.c builtin.c scenario.c
  body_names.c file_joints.c file_shapes.c scene_file.c
  changing_contacts.c families.c friction_structures.c known_answers.c linkages.c mechanisms.c
  recovery.c stacking.c)
