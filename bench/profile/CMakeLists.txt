target_sources(clab_bench PRIVATE median_steps.c profile.c profile_record.c timeline.c)
