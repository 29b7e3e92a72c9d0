# Draws compare-methods' table of run, seconds and error as SVG, on logarithmic axes.
function x(seconds) { return 60 + 200 * log(seconds / 5) / log(10) }
function y(error) { return 320 - 150 * log(error / 0.1) / log(10) }
function text(left, top, words, style) { printf "<text x='%.0f' y='%.0f' %s>%s</text>\n", left, top, style, words }
BEGIN {
    print "<svg xmlns='http://www.w3.org/2000/svg' width='740' height='370' font-family='sans-serif' font-size='13'>"
    print "<rect width='740' height='370' fill='white'/>"
    for (k = split("10 30 100 300 1000 1800", ticks, " "); k > 0; --k) {
        printf "<path d='M%.0f 20V320' stroke='#ddd'/>\n", x(ticks[k])
        text(x(ticks[k]), 338, ticks[k], "text-anchor='middle'")
    }
    for (k = split("0.1 0.3 1 3 10", ticks, " "); k > 0; --k) {
        printf "<path d='M60 %.0fH580' stroke='#ddd'/>\n", y(ticks[k])
        text(52, y(ticks[k]) + 4, ticks[k], "text-anchor='end'")
    }
    text(320, 360, "Chamfer error in pixels, against seconds of training", "text-anchor='middle'")
    split("#1b7837 #b2182b #2166ac #5aae61 #8c6d1f", colours, " ")
}
NR > 1 {
    if ($1 != run) {
        run = $1
        colour = colours[++runs]
        text(600, 14 + 20 * runs, run, "fill='" colour "'")
    } else {
        printf "<path d='M%.1f %.1fL%.1f %.1f' stroke='%s' stroke-width='2'/>\n", left, top, x($2), y($3), colour
    }
    left = x($2)
    top = y($3)
    printf "<circle cx='%.1f' cy='%.1f' r='3' fill='%s'/>\n", left, top, colour
}
END { print "</svg>" }
