clab_test(test_html_text clab_bench)
clab_test(test_replay clab_bench ../run/scratch.c)
