foreach(name collapse energy escape joint_figures motion penetration round_figures)
  clab_test(test_${name} clab_bench puppets.c)
endforeach()
