package io.jmpi.bench.compare;

import java.io.IOException;
import java.util.function.Predicate;

/**
 * A library or a floor: one column of the table, and one result file.
 *
 * @param description what runs, for the result file
 * @param covers the rows for which it has a figure
 */
record Column(String name, Role role, String description, Predicate<Row> covers, Meter meter) {
    enum Role {
        C_LIBRARY,
        JMPI,
        FLOOR
    }

    @FunctionalInterface
    interface Meter {
        /** Runs the row once, and returns microseconds or, for overlap, percent. */
        double measure(Row row) throws IOException;
    }
}
