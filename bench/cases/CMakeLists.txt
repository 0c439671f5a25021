target_sources(clab_bench PRIVATE case_run.c cases.c joint_cases.c measures.c)
