package io.jmpi.tune.page;

import io.jmpi.text.HtmlFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Gives the pages of schedules, traces and searches their light and dark theme. */
public final class PageFrame {
    private PageFrame() {}

    /** As {@link HtmlFile#write}. */
    public static void write(Path page, String title, String style, CharSequence body, String... scripts)
            throws IOException {
        HtmlFile.write(page, title, resource(PageFrame.class, "theme.css") + style, body, List.of(scripts));
    }

    /** The text of a resource in the owner's package. */
    public static String resource(Class<?> owner, String name) throws IOException {
        return HtmlFile.resource(owner.getResourceAsStream(name), name);
    }
}
