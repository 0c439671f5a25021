target_sources(clab_bench PRIVATE arena.c installation.c interruption.c plain_text.c list.c wording.c)

clab_way(way_to_peers ${CMAKE_INSTALL_BINDIR} ${CLAB_PEERS_FOLDER})
clab_way(way_to_studies ${CMAKE_INSTALL_BINDIR} ${CLAB_STUDIES_FOLDER})
set_property(SOURCE installation.c TARGET_DIRECTORY clab_bench PROPERTY COMPILE_DEFINITIONS
             "CLAB_WAY_TO_PEERS=\"${way_to_peers}\"" "CLAB_WAY_TO_STUDIES=\"${way_to_studies}\"")
