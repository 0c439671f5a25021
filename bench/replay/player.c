#include "replay/player.h"

#include "formats/html_text.h"

extern const char player_decoder[], player_drawing[], player_script[], player_style[];

static const char CONTROLS[] =
    "<div class=\"player-controls\">\n"
    "<button type=\"button\" class=\"player-play\">Play</button>\n"
    "<input type=\"range\" min=\"0\" value=\"0\" aria-label=\"Time\" autocomplete=\"off\">\n"
    "<span class=\"player-time\"></span>\n"
    "<button type=\"button\" class=\"player-in\" aria-label=\"Zoom in\">+</button>\n"
    "<button type=\"button\" class=\"player-out\" aria-label=\"Zoom out\">&minus;</button>\n"
    "<button type=\"button\" class=\"player-fit\">Fit</button>\n"
    "<label><input type=\"checkbox\" checked> Impulses</label>\n"
    "<span class=\"player-legend\"><span class=\"player-bar\"></span> "
    "<span class=\"player-impulse\"></span></span>\n"
    "</div>\n";

static const char HINT[] =
    "<p class=\"player-hint\">Each red bar is a contact's impulse over one step, to one scale in "
    "all panels. Drag to pan; double-click, or Ctrl and the wheel, to zoom. Close up, grey "
    "outlines "
    "mark where the bodies started.</p>\n";

/* A module keeps its names from the page's other scripts, and runs once the page is read. */
void player_write_assets(FILE *page) {
    fprintf(page, "<style>\n%s</style>\n<script type=\"module\">\n%s%s%s</script>\n", player_style,
            player_decoder, player_drawing, player_script);
}

static void write_panel(FILE *page, const player_panel *panel) {
    fputs("<figure class=\"player-panel\" data-color=\"", page);
    html_write_text(page, panel->color);
    fputs("\"><canvas></canvas><figcaption><span class=\"player-title\">", page);
    html_write_text(page, panel->title);
    fputs("</span> <span class=\"player-note\"></span></figcaption>\n"
          "<script type=\"application/json\">",
          page);
    html_write_json(page, panel->replay);
    fputs("</script></figure>\n", page);
}

void player_write(FILE *page, const player_panel *panels, size_t count) {
    if (count == 0)
        return;
    fprintf(page, "<div class=\"player\">\n%s<div class=\"player-panels\">\n", CONTROLS);
    for (size_t i = 0; i < count; i++)
        write_panel(page, &panels[i]);
    fprintf(page, "</div>\n%s</div>\n", HINT);
}
