clab_test(test_calibration clab_bench ../run/scratch.c ../run/trial.c)
