package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import java.util.Arrays;
import java.util.LongSummaryStatistics;

/** Bytes from each rank to each other. In a large job a cell sums a block of ranks, so that it can still be seen. */
final class HeatMap {
    private static final int MOST_CELLS = 64;
    private static final double LEFT = 64;
    private static final double TOP = 44;
    private static final double PALEST = 0.18;
    private static final int KEY_STEPS = 5;

    private final int ranks;
    private final String noun;
    private final int block;
    private final int cells;
    private final long[] bytes;
    private final long[] messages;

    /** The noun names what is counted, such as "message". */
    HeatMap(int ranks, String noun) {
        this.noun = noun;
        this.ranks = ranks;
        int size = 1;
        while (Math.ceilDiv(ranks, size) > MOST_CELLS) {
            size *= 2;
        }
        block = size;
        cells = Math.ceilDiv(ranks, block);
        bytes = new long[cells * cells];
        messages = new long[cells * cells];
    }

    void add(int from, int to, long messageCount, long byteCount) {
        int cell = from / block * cells + to / block;
        messages[cell] += messageCount;
        bytes[cell] += byteCount;
    }

    void addTo(Document page, String subject) {
        page.hint(subject + ", on a logarithmic scale. Point at a cell for its figures."
                + (block > 1 ? " A row or a column sums " + block + " ranks." : ""));
        page.add(draw());
    }

    private Html draw() {
        double side = Math.min(72, 640 / cells);
        double extent = side * cells;
        Drawing drawing = new Drawing(LEFT + extent + 150, TOP + Math.max(extent, 140) + 8, "Bytes between ranks");
        drawing.box(LEFT, TOP, extent, extent, Colour.WASH, 1, "");
        drawing.text(LEFT + extent / 2, 10, "middle", "to rank");
        drawing.uprightText(10, TOP + extent / 2, "from rank");
        int stride = cells <= 16 ? 1 : cells <= 32 ? 2 : 4;
        for (int cell = 0; cell < cells; cell += stride) {
            drawing.text(LEFT + (cell + 0.5) * side, TOP - 12, "middle", cell * block);
            drawing.text(LEFT - 8, TOP + (cell + 0.5) * side, "end", cell * block);
        }
        LongSummaryStatistics range =
                Arrays.stream(bytes).filter(sum -> sum > 0).summaryStatistics();
        double most = Math.max(range.getMax(), 1);
        // At least a factor of 16, or nearly equal cells would look far apart.
        double span = Math.log(Math.max(16, most / range.getMin()));
        for (int cell = 0; cell < bytes.length; cell++) {
            if (messages[cell] > 0 || bytes[cell] > 0) {
                int row = cell / cells;
                int column = cell % cells;
                double opacity = opacity(Math.log(most / bytes[cell]) / span);
                String tip = name(row) + " to " + name(column) + ": " + Figures.bytes(bytes[cell]) + " in "
                        + Figures.count(messages[cell], noun);
                drawing.box(LEFT + column * side, TOP + row * side, side - 1, side - 1, Colour.BLUE, opacity, tip);
            }
        }
        for (int step = 0; step < KEY_STEPS && range.getCount() > 0; step++) {
            double depth = step / (KEY_STEPS - 1.0);
            double y = TOP + 24.0 * step;
            drawing.box(LEFT + extent + 28, y, 22, 22, Colour.BLUE, opacity(depth), "");
            drawing.text(LEFT + extent + 58, y + 11, "start", Figures.bytes(Math.round(most / Math.exp(depth * span))));
        }
        return drawing.html();
    }

    private static double opacity(double depth) {
        return 1 - (1 - PALEST) * Math.min(depth, 1);
    }

    private String name(int cell) {
        int first = cell * block;
        int last = Math.min(first + block, ranks) - 1;
        return first == last ? "rank " + first : "ranks " + first + "-" + last;
    }
}
