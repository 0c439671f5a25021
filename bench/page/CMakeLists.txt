target_sources(clab_bench PRIVATE page.c)
