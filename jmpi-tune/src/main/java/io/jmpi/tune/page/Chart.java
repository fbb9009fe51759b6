package io.jmpi.tune.page;

import java.util.function.DoubleFunction;

/** Axes for numbered items, such as ranks or trials, against a quantity that starts at zero. */
final class Chart {
    private static final double LEFT = 64;
    private static final double TOP = 12;
    private static final double WIDTH = 880;
    private static final double HEIGHT = 240;

    private final Drawing drawing;
    private final int first;
    private final int items;
    private final double top;

    Chart(String description, String item, int first, int items, double largest, DoubleFunction<String> format) {
        this.first = first;
        this.items = Math.max(items, 1);
        drawing = new Drawing(LEFT + WIDTH + 16, TOP + HEIGHT + 44, description);
        double step = roundStep(largest > 0 ? largest / 5 : 1);
        int steps = Math.max(1, (int) Math.ceil(largest / step));
        top = steps * step;
        for (int tick = 0; tick <= steps; tick++) {
            level(tick * step, tick == 0 ? "grey" : "faint");
            drawing.text(LEFT - 8, y(tick * step), "end", format.apply(tick * step));
        }
        int stride = (int) roundStep(Math.max(1, items / 20.0));
        for (int number = Math.ceilDiv(first, stride) * stride; number < first + items; number += stride) {
            drawing.text(x(number), y(0) + 14, "middle", number);
        }
        drawing.text(LEFT + WIDTH / 2, y(0) + 34, "middle", item);
    }

    Drawing drawing() {
        return drawing;
    }

    /** The middle of the item's column. */
    double x(double number) {
        return LEFT + (number - first + 0.5) * WIDTH / items;
    }

    /** A value beyond the axis is drawn at its end. */
    double y(double value) {
        return TOP + HEIGHT * (1 - Math.min(value, top) / top);
    }

    void level(double value, String classes) {
        drawing.rule(LEFT, y(value), LEFT + WIDTH, y(value), classes);
    }

    void column(int number, long from, long to, Html.Colour colour, String tip) {
        double room = WIDTH / items;
        double across = room < 5 ? room : Math.min(0.8 * room, 80);
        double upper = y((double) to);
        drawing.box(x(number) - across / 2, upper, across, y((double) from) - upper, colour, 1, tip);
    }

    /** The least of 1, 2 and 5 times a power of ten that is not below the given step. */
    private static double roundStep(double least) {
        double power = Math.pow(10, Math.floor(Math.log10(least)));
        double leading = least / power;
        return power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
    }
}
