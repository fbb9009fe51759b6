package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.PlannedCollective;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;

/** Sweeps the grid, and writes the source of the class that holds the defaults between hosts. */
@SuppressWarnings("InlineFormatString") // the templates read better apart from the code that fills them
final class Derivation {
    private static final int LAYOUTS_ON_A_LINE = 12;

    private static final String SOURCE = """
            package io.jmpi.collectives;

            import io.jmpi.core.schedule.Collective;

            /** Written by {@code scripts/sweep derive}: do not edit. {@link SweptChoice} reads it, and says what a line means. */
            final class SweptTable {
                static final String LAYOUTS = \"""
            %s            \""";

                private SweptTable() {}
            %s}
            """;

    private static final String METHOD = """

                /** Empty for an operation that was not swept. */
                static String %s(Collective collective) {
                    return switch (collective) {
            %s            default -> "";
                    };
                }
            """;

    private final List<Layout> layouts;
    private final Map<List<Object>, Row> rows = new HashMap<>();

    Derivation(int mostRanks, Notebook notebook, PrintStream progress) {
        layouts = Grid.layouts().stream()
                .filter(layout -> layout.ranks() <= mostRanks)
                .toList();
        for (Layout layout : layouts) {
            progress.println("sweeping " + layout);
            for (Collective collective : PlannedCollective.OPERATIONS) {
                for (Costs costs : Grid.NETWORKS) {
                    List<Contest> contests = Grid.row(costs, collective, layout).stream()
                            .map(point -> new Contest(point, notebook))
                            .toList();
                    Row smaller = rows.get(List.of(costs, collective, smallerThan(layout)));
                    rows.put(List.of(costs, collective, layout), new Row(contests, smaller));
                }
            }
        }
    }

    /** The largest with fewer hosts and as many ranks on each, or else the layout itself. */
    private Layout smallerThan(Layout layout) {
        return layouts.stream()
                .filter(other -> other.perHost() == layout.perHost() && other.hosts() < layout.hosts())
                .max(Comparator.comparingInt(Layout::hosts))
                .orElse(layout);
    }

    String source() {
        StringBuilder methods = new StringBuilder();
        for (Costs costs : Grid.NETWORKS) {
            StringBuilder cases = new StringBuilder();
            for (Collective collective : PlannedCollective.OPERATIONS) {
                cases.append("            case " + collective.name() + " -> \"\"\"\n");
                cases.append((lines(costs, collective) + "\"\"\";").indent(20));
            }
            methods.append(METHOD.formatted(costs.rdma() ? "infiniband" : "ethernet", cases));
        }
        return SOURCE.formatted(lines("layouts", layouts).indent(12), methods);
    }

    private String lines(Costs costs, Collective collective) {
        Map<String, List<Layout>> alike = new LinkedHashMap<>();
        for (Layout layout : layouts) {
            Row row = Objects.requireNonNull(rows.get(List.of(costs, collective, layout)));
            alike.computeIfAbsent(row.toString(), _ -> new ArrayList<>()).add(layout);
        }
        return alike.entrySet().stream()
                .map(each -> lines(each.getKey(), each.getValue()))
                .collect(Collectors.joining());
    }

    private static String lines(String rule, List<Layout> layouts) {
        return layouts.stream()
                .gather(Gatherers.windowFixed(LAYOUTS_ON_A_LINE))
                .map(some -> some.stream()
                        .map(layout -> " " + layout + ",")
                        .collect(Collectors.joining("", rule + ":", "\n")))
                .collect(Collectors.joining());
    }
}
