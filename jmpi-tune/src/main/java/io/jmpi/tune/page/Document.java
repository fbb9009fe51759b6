package io.jmpi.tune.page;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A report that is read from top to bottom, and has no script. */
final class Document {
    private final String title;
    private final List<Html> parts = new ArrayList<>();

    Document(String title) {
        this.title = title;
        add(Html.of("<h1>{}</h1>", title));
    }

    void section(String anchor, String heading) {
        add(Html.of("<h2 id='{}'>{}</h2>", anchor, heading));
    }

    void paragraph(Object content) {
        add(Html.of("<p>{}</p>", content));
    }

    void hint(String text) {
        add(Html.of("<p class='hint'>{}</p>", text));
    }

    void warning(String text) {
        add(Html.of("<p class='warning'>{}</p>", text));
    }

    void legend(Html... keys) {
        add(Html.of("<p class='legend'>{}</p>", Html.join(List.of(keys))));
    }

    void folded(String label, Html content) {
        add(Html.of("<details><summary>{}</summary>{}</details>", label, content));
    }

    void add(Html part) {
        parts.add(part);
    }

    void write(Path page) throws IOException {
        String style = PageFrame.resource(Document.class, "report.css");
        PageFrame.write(page, title, style, Html.join(parts).markup());
    }
}
