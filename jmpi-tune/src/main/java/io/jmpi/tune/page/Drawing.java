package io.jmpi.tune.page;

import io.jmpi.tune.page.Html.Colour;
import java.util.ArrayList;
import java.util.List;

/** An inline SVG image, in pixels from the top left. A shape's tip is shown when the pointer rests on it. */
final class Drawing {
    private final double width;
    private final double height;
    private final String description;
    private final List<Html> shapes = new ArrayList<>();

    Drawing(double width, double height, String description) {
        this.width = width;
        this.height = height;
        this.description = description;
    }

    /** The anchor is start, middle or end. */
    void text(double x, double y, String anchor, Object text) {
        shapes.add(Html.of("<text x='{}' y='{}' text-anchor='{}'>{}</text>", x, y, anchor, text));
    }

    void uprightText(double x, double y, String text) {
        shapes.add(
                Html.of("<text transform='translate({},{}) rotate(-90)' text-anchor='middle'>{}</text>", x, y, text));
    }

    void box(double x, double y, double across, double down, Colour colour, double opacity, String tip) {
        shapes.add(Html.of(
                "<rect x='{}' y='{}' width='{}' height='{}' class='{}' fill-opacity='{}'>{}</rect>",
                x,
                y,
                across,
                down,
                colour,
                opacity,
                title(tip)));
    }

    void dot(double x, double y, String classes, String tip) {
        shapes.add(Html.of("<circle cx='{}' cy='{}' r='3.5' class='{}'>{}</circle>", x, y, classes, title(tip)));
    }

    void rule(double x, double y, double toX, double toY, String classes) {
        path(Html.of("M{} {}L{} {}", x, y, toX, toY), classes);
    }

    void path(Html steps, String classes) {
        shapes.add(Html.of("<path d='{}' class='{}'/>", steps, classes));
    }

    Html html() {
        return Html.of(
                "<svg width='{}' height='{}' viewBox='0 0 {} {}' role='img' aria-label='{}'>\n{}</svg>",
                width,
                height,
                width,
                height,
                description,
                Html.join(shapes));
    }

    private static Html title(String tip) {
        return tip.isEmpty() ? new Html("") : Html.of("<title>{}</title>", tip);
    }
}
