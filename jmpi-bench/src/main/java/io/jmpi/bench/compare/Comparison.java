package io.jmpi.bench.compare;

import io.jmpi.bench.compare.Column.Role;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Runs each row back to back on the C libraries, jmpi and the floors. On a virtual machine the cost of moving a cache
 * line between two cores can triple from one half-minute to the next, so figures taken apart do not compare.
 *
 * @param rows some of the set, each of which gets a job of its own in each round
 * @param libraries none for those on the PATH
 * @param folder where the results go; it must be new or empty
 * @param jmpiexec the command that starts jmpi's launcher, with this module on the ranks' class path
 * @param version jmpi's
 */
public record Comparison(
        RowSet set,
        List<Row> rows,
        int ranks,
        int rounds,
        Carrier carrier,
        List<CLibrary> libraries,
        Path folder,
        List<String> jmpiexec,
        String version) {

    /** Prints the table, and returns false if it was interrupted. An exception's message is meant for the user. */
    public boolean run(Consumer<String> notices) throws IOException {
        List<CLibrary> candidates = libraries.isEmpty() ? CLibrary.installed() : libraries;
        requireNoResults();
        try (Children children = new Children()) {
            try {
                Loopback loopback = Loopback.probe(children);
                if (!loopback.isPrivate()) {
                    notices.accept("cannot make a network namespace with unshare and ip. Traffic stays on loopback,"
                            + " but the launchers of the C libraries may listen on all addresses");
                }
                measure(new Lineup(this, children, loopback, notices).columns(candidates), notices);
                return true;
            } catch (Children.Stopped e) {
                notices.accept(
                        "interrupted" + (Files.isDirectory(folder) ? "; the finished rows are in " + folder : ""));
                return false;
            }
        }
    }

    private void requireNoResults() throws IOException {
        if (Files.isDirectory(folder)) {
            try (Stream<Path> files = Files.list(folder)) {
                if (files.findAny().isPresent()) {
                    throw new IOException(folder + " is not empty; name a new folder with --output");
                }
            }
        } else if (Files.exists(folder)) {
            throw new IOException(folder + " is not a folder");
        }
    }

    private void measure(List<Column> columns, Consumer<String> notices) throws IOException {
        Scoreboard scoreboard = new Scoreboard(this, columns);
        try {
            Files.createDirectories(folder);
            scoreboard.begin();
        } catch (FileSystemException e) {
            throw new IOException("cannot write to " + folder + (e.getReason() == null ? "" : ": " + e.getReason()), e);
        }
        List<Column> running = new ArrayList<>(columns);
        for (Row row : rows) {
            scoreboard.add(row, roundsOf(row, running, notices));
        }
        scoreboard.end();
    }

    /** A floor that fails is taken out of {@code running}. */
    private Map<Column, List<Double>> roundsOf(Row row, List<Column> running, Consumer<String> notices)
            throws IOException {
        Map<Column, List<Double>> figures = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Column column :
                    running.stream().filter(each -> each.covers().test(row)).toList()) {
                try {
                    double figure = column.meter().measure(row);
                    figures.computeIfAbsent(column, _ -> new ArrayList<>()).add(figure);
                } catch (IOException e) {
                    String failure = column.name() + " failed on " + row.name() + ": " + e.getMessage();
                    if (column.role() != Role.FLOOR) {
                        throw new IOException(failure, e);
                    }
                    notices.accept("going on without a floor, since " + failure);
                    running.remove(column);
                }
            }
        }
        return figures;
    }
}
