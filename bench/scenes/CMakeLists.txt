target_sources(clab_bench PRIVATE
  builder.c builtin.c scenario.c scene_file.c
  changing_contacts.c families.c friction_structures.c known_answers.c recovery.c stacking.c)
