target_sources(clab_bench PRIVATE table.c table_files.c table_html.c table_terminal.c view.c view_page.c)
clab_embed(clab_bench page_style page.css)
clab_embed(clab_bench page_script page.js)
