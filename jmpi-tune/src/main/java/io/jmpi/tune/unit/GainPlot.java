package io.jmpi.tune.unit;

import java.util.List;
import java.util.Locale;

/** The circuit's gain by message size as SVG: a panel for each baseline, a line for each length of chain. */
public final class GainPlot {
    /** Each has a colour and a dash of its own. */
    public static final int MOST_LINES = 6;

    private static final List<String> COLOURS =
            List.of("#0072b2", "#009e73", "#c98200", "#c8402a", "#9a4fb5", "#555555");
    private static final List<String> DASHES = List.of("none", "9 3", "5 3", "2 2", "9 3 2 3", "1 4");
    private static final double PUBLISHED_GAIN = 3.3;
    private static final int LEFT = 56;
    private static final int TOP = 92;
    private static final int PANEL_WIDTH = 250;
    private static final int PANEL_HEIGHT = 280;
    private static final int GAP = 56;

    private final StringBuilder svg = new StringBuilder();
    private final List<Comparison> rows;
    private final List<Integer> nodeCounts;
    private final int smallest;
    private final int largest;
    private final int topGain;

    private GainPlot(List<Comparison> rows) {
        this.rows = rows;
        nodeCounts = rows.stream().map(Comparison::nodes).distinct().toList();
        smallest = rows.stream().mapToInt(Comparison::bytes).min().orElseThrow();
        largest = rows.stream().mapToInt(Comparison::bytes).max().orElseThrow();
        topGain = (int) Math.ceil(rows.stream()
                .flatMap(row -> row.baselines().stream().map(row::gain))
                .reduce(PUBLISHED_GAIN, Math::max));
    }

    /** The rows have the same baselines, and ascend in size for each number of nodes. */
    public static String svg(List<Comparison> rows) {
        return new GainPlot(rows).draw();
    }

    private String draw() {
        int panels = rows.getFirst().baselines().size();
        int width = LEFT + panels * (PANEL_WIDTH + GAP) - GAP / 3;
        int height = TOP + PANEL_HEIGHT + 56;
        add("<svg xmlns='http://www.w3.org/2000/svg' width='" + width + "' height='" + height + "'");
        add("  viewBox='0 0 " + width + " " + height + "' font-family='sans-serif' font-size='12' fill='#222'>");
        add("<title>The circuit's gain over a handshake for each piece, by message size</title>");
        // A background of its own, so that it reads on a page of any colour.
        add("<rect width='100%' height='100%' rx='8' fill='#fff'/>");
        text(LEFT, 24, "font-size='15' font-weight='bold'", "How many times as fast the circuit is");
        for (int line = 0; line < nodeCounts.size(); line++) {
            int x = LEFT + 96 * line;
            add("<path d='M" + x + " 44h26' " + stroke(line) + "/>");
            text(x + 30, 48, "", nodeCounts.get(line) + " nodes");
        }
        for (int panel = 0; panel < panels; panel++) {
            drawAxes(panel);
            for (int line = 0; line < nodeCounts.size(); line++) {
                drawLine(panel, line);
            }
        }
        add("</svg>");
        return svg.toString();
    }

    private void drawAxes(int panel) {
        double left = x(panel, smallest);
        String name = rows.getFirst().baselines().get(panel).name();
        text(left, TOP - 12, "font-weight='bold'", "against " + name);
        for (int gain = 0; gain <= topGain; gain++) {
            rule(left, gain, gain <= 1 ? "stroke='#888'" : "stroke='#e4e4e4'");
            text(left - 8, y(gain) + 4, "text-anchor='end'", gain + "&#215;");
        }
        rule(left, PUBLISHED_GAIN, "stroke='#222' stroke-dasharray='6 4'");
        text(left + PANEL_WIDTH, y(PUBLISHED_GAIN) - 5, "text-anchor='end'", "paper: up to " + PUBLISHED_GAIN);
        double labelled = Double.NEGATIVE_INFINITY;
        for (int bytes : rows.stream().map(Comparison::bytes).distinct().toList()) {
            add("<path d='M" + point(x(panel, bytes), y(0)) + "v4' stroke='#888'/>");
            if (x(panel, bytes) - labelled >= 50) {
                labelled = x(panel, bytes);
                text(labelled, y(0) + 18, "text-anchor='middle'", size(bytes));
            }
        }
        text(left + PANEL_WIDTH / 2.0, y(0) + 40, "text-anchor='middle'", "message size");
    }

    private void drawLine(int panel, int line) {
        StringBuilder points = new StringBuilder();
        for (Comparison row : rows) {
            if (row.nodes() == nodeCounts.get(line)) {
                String point =
                        point(x(panel, row.bytes()), y(row.gain(row.baselines().get(panel))));
                points.append(points.isEmpty() ? "" : " ").append(point);
                add("<circle transform='translate(" + point + ")' r='2.5' fill='" + COLOURS.get(line) + "'/>");
            }
        }
        add("<polyline points='" + points + "' fill='none' " + stroke(line) + "/>");
    }

    private double x(int panel, int bytes) {
        double share =
                largest == smallest ? 0 : Math.log((double) bytes / smallest) / Math.log((double) largest / smallest);
        return LEFT + panel * (PANEL_WIDTH + GAP) + share * PANEL_WIDTH;
    }

    private double y(double gain) {
        return TOP + PANEL_HEIGHT * (1 - gain / topGain);
    }

    private void rule(double left, double gain, String style) {
        add("<path d='M" + point(left, y(gain)) + "h" + PANEL_WIDTH + "' " + style + "/>");
    }

    private void text(double x, double y, String style, String text) {
        add("<text transform='translate(" + point(x, y) + ")' " + style + ">" + text + "</text>");
    }

    private void add(String element) {
        svg.append(element).append('\n');
    }

    private static String stroke(int line) {
        return "stroke='" + COLOURS.get(line) + "' stroke-width='2' stroke-dasharray='" + DASHES.get(line) + "'";
    }

    private static String point(double x, double y) {
        return String.format(Locale.ROOT, "%.1f,%.1f", x, y);
    }

    private static String size(int bytes) {
        return bytes % 1024 == 0 ? bytes / 1024 + " KiB" : bytes + " B";
    }
}
