target_sources(clab_bench PRIVATE
  framing.c outline.c packed.c picture.c picture_script.c player.c reader.c recorder.c)
clab_embed(clab_bench player_decoder decoder.js)
clab_embed(clab_bench player_drawing drawing.js)
clab_embed(clab_bench player_script player.js)
clab_embed(clab_bench player_style player.css)
