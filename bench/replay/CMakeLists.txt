target_sources(clab_bench PRIVATE
  packed.c
  player.c
  reader.c
  replay.c
)
clab_embed(clab_bench player_decoder decoder.js)
clab_embed(clab_bench player_drawing drawing.js)
clab_embed(clab_bench player_script player.js)
clab_embed(clab_bench player_style player.css)
