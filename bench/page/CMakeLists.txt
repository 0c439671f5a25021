target_sources(clab_bench PRIVATE
  entries.c figure.c html_table.c machines.c page.c ranking.c ranking_overall.c ranking_within.c
  rows.c section_convergence.c section_curves.c section_over_time.c section_overview.c
  section_rankings.c section_replay.c section_tables.c sets.c sheet.c statistics.c summary_print.c
  timing.c wording.c)
clab_embed(clab_bench page_style page.css)
clab_embed(clab_bench page_script page.js)
