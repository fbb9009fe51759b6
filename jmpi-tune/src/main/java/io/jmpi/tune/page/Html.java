package io.jmpi.tune.page;

import java.util.Locale;

/** Markup that is safe to put in a page. Anything of another type is text, and is escaped on its way in. */
record Html(String markup) {
    static Html text(Object value) {
        if (value instanceof Html html) {
            return html;
        }
        return new Html(value.toString()
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;"));
    }

    /** Puts the values in place of each {@code {}} of the template. A double is a coordinate, and is rounded. */
    static Html of(String template, Object... values) {
        StringBuilder markup = new StringBuilder();
        int from = 0;
        for (Object value : values) {
            int gap = template.indexOf("{}", from);
            markup.append(template, from, gap)
                    .append(value instanceof Double number ? Math.round(number * 100) / 100.0 : text(value).markup);
            from = gap + 2;
        }
        return new Html(markup.append(template, from, template.length()).toString());
    }

    static Html join(Iterable<Html> parts) {
        StringBuilder markup = new StringBuilder();
        parts.forEach(part -> markup.append(part.markup).append('\n'));
        return new Html(markup.toString());
    }

    static Html code(String text) {
        return of("<code>{}</code>", text);
    }

    static Html bar(double share, Colour colour) {
        double percent = share > 0 ? 100 * Math.min(share, 1) : 0;
        return of("<span class='bar {}'><span style='width:{}%'></span></span>", colour, percent);
    }

    static Html key(Colour colour, String meaning) {
        return of("<span><i class='{}'></i>{}</span>", colour, meaning);
    }

    /** The classes of the style sheet, which has a light and a dark form of each. */
    enum Colour {
        BLUE,
        ORANGE,
        GREEN,
        RED,
        GREY,
        FAINT,
        WASH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
