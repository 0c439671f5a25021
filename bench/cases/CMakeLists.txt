target_sources(clab_bench PRIVATE
  case_run.c case_scenes.c cases.c joint_cases.c measures.c problem_cases.c)
