package io.jmpi.tune.page;

import java.util.ArrayList;
import java.util.List;

/** A table. A heading that starts with {@code >} marks a column of figures, which is aligned to the right. */
final class Table {
    private final List<String> headings;
    private final List<Html> rows = new ArrayList<>();

    Table(String... headings) {
        this.headings = List.of(headings);
    }

    void row(Object... cells) {
        rows.add(line("td", List.of(cells)));
    }

    Html html() {
        Html head = line(
                "th", headings.stream().map(name -> name.replaceFirst("^>", "")).toList());
        return Html.of(
                "<div class='table'><table><thead>{}</thead><tbody>\n{}</tbody></table></div>", head, Html.join(rows));
    }

    private Html line(String tag, List<?> cells) {
        StringBuilder line = new StringBuilder("<tr>");
        for (int column = 0; column < cells.size(); column++) {
            String template = headings.get(column).startsWith(">") ? "<{} class='figure'>{}</{}>" : "<{}>{}</{}>";
            line.append(Html.of(template, tag, cells.get(column), tag).markup());
        }
        return new Html(line + "</tr>");
    }
}
