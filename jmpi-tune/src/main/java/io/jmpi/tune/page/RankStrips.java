package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import io.jmpi.tune.trace.Event;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.util.List;

/** A strip for each rank, along the job's time, that is the darker the more of that time the rank spent in calls. */
final class RankStrips {
    private static final int MOST_STRIPS = 64;
    private static final int SLOTS = 220;
    private static final int SHADES = 5;
    private static final double LEFT = 84;
    private static final double SLOT_WIDTH = 3.8;
    private static final int TICKS = 4;

    private final Trace trace;
    private final int ranksPerStrip;
    private final int strips;
    private final double slotNanos;

    RankStrips(Trace trace) {
        this.trace = trace;
        ranksPerStrip = Math.ceilDiv(trace.ranks().size(), MOST_STRIPS);
        strips = Math.ceilDiv(trace.ranks().size(), ranksPerStrip);
        slotNanos = Math.max(1.0, (double)
                        trace.ranks().stream().mapToLong(Trace.Rank::end).max().orElse(0))
                / SLOTS;
    }

    void addTo(Document page) throws IOException {
        page.section("timeline", "Timeline");
        page.legend(Html.key(Colour.ORANGE, "in calls"), Html.key(Colour.FAINT, "computing"));
        double height = Math.clamp(320 / strips, 6, 20);
        Drawing drawing = new Drawing(LEFT + SLOTS * SLOT_WIDTH, strips * height + 24, "Each rank's time in calls");
        int labelEvery = (int) Math.ceil(14 / height);
        for (int strip = 0; strip < strips; strip++) {
            int first = strip * ranksPerStrip;
            List<Trace.Rank> ranks = trace.ranks()
                    .subList(
                            first, Math.min(first + ranksPerStrip, trace.ranks().size()));
            if (strip % labelEvery == 0) {
                drawing.text(LEFT - 8, (strip + 0.5) * height, "end", "rank " + first);
            }
            draw(drawing, ranks, strip * height, height - 1);
        }
        for (int tick = 0; tick <= TICKS; tick++) {
            double slot = (double) tick * SLOTS / TICKS;
            String anchor = tick == 0 ? "start" : tick == TICKS ? "end" : "middle";
            drawing.text(
                    LEFT + slot * SLOT_WIDTH, strips * height + 12, anchor, Figures.seconds(slot * slotNanos / 1e9));
        }
        page.add(drawing.html());
        if (ranksPerStrip > 1) {
            page.hint("A strip is the mean of " + ranksPerStrip + " ranks.");
        }
    }

    private void draw(Drawing drawing, List<Trace.Rank> ranks, double top, double height) throws IOException {
        double[] shares = new double[SLOTS];
        for (Trace.Rank rank : ranks) {
            trace.read(rank.rank(), event -> {
                Event.Span span = event.span();
                double from = (double) span.start() / slotNanos;
                double to = (double) (span.outcome() == Event.Outcome.UNFINISHED ? rank.end() : span.end()) / slotNanos;
                for (int slot = Math.max(0, (int) from); slot < Math.min(to, SLOTS); slot++) {
                    shares[slot] += (Math.min(to, slot + 1) - Math.max(from, slot)) / ranks.size();
                }
            });
        }
        double recorded =
                (double) ranks.stream().mapToLong(Trace.Rank::end).max().orElse(0) / slotNanos;
        drawing.box(LEFT, top, recorded * SLOT_WIDTH, height, Colour.FAINT, 1, "");
        int start = 0;
        for (int slot = 1; slot <= SLOTS; slot++) {
            double shade = shade(shares[start]);
            if (slot == SLOTS || shade(shares[slot]) != shade) {
                if (shade > 0) {
                    drawing.box(
                            LEFT + start * SLOT_WIDTH,
                            top,
                            (slot - start) * SLOT_WIDTH,
                            height,
                            Colour.ORANGE,
                            shade,
                            "");
                }
                start = slot;
            }
        }
    }

    /** There are few, so that neighbouring slots join. */
    private static double shade(double share) {
        return Math.rint(Math.min(share, 1) * SHADES) / SHADES;
    }
}
