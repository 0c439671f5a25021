target_sources(clab_bench PRIVATE gathering.c reading.c records_csv.c results.c)
