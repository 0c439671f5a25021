target_sources(clab_bench PRIVATE convergence.c gathering.c keys.c reading.c records_csv.c results.c run_record.c)
