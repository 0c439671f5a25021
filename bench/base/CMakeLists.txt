target_sources(clab_bench PRIVATE plain_text.c table.c)
