package io.jmpi.bench.suite;

import io.jmpi.Comm;
import io.jmpi.bench.result.Measurement;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Measures a selection on the ranks of a communicator. */
public final class Suite {
    private record Step(Definition definition, Definition.Series series, String memory, int bytes) {}

    private Suite() {}

    /**
     * All ranks call it together, and there are at least two. Only rank 0 prints, and calls the listener.
     *
     * @throws ValidationFailure on a rank that found wrong data, which must then end the job
     */
    public static void run(
            Comm world, Selection selection, Listener listener, PrintStream table, PrintStream progress) {
        boolean reports = world.rank() == 0;
        List<Step> steps = steps(selection, world.size());
        PrintStream nowhere = new PrintStream(OutputStream.nullOutputStream());
        Terminal terminal = new Terminal(reports ? table : nowhere, reports ? progress : nowhere, steps.size());
        Map<String, String> system = Circumstances.system(world);
        if (reports) {
            listener.described(system, Circumstances.settings(selection));
            terminal.title(world.size(), system);
        }
        Sampler sampler = new Sampler(world, selection);
        for (Step step : steps) {
            Definition definition = step.definition();
            if (definition.sweep().isTooLarge(step.bytes(), world.size())) {
                terminal.note(
                        definition.name() + " leaves out size " + step.bytes() + ": its blocks pass 1 GiB together");
            } else {
                List<Measurement> results = measure(world, step, sampler, selection.validate());
                for (Measurement result : reports ? results : List.<Measurement>of()) {
                    Measurement labelled = withVariant(result, variant(selection, definition));
                    listener.measured(labelled);
                    terminal.row(definition, labelled);
                }
            }
            terminal.pointDone();
        }
    }

    private static List<Measurement> measure(Comm world, Step step, Sampler sampler, boolean validate) {
        try (Point point = new Point(world, step.definition().name(), step.memory(), step.bytes(), validate)) {
            List<Measurement> results = step.series().measure(point, sampler);
            // No result is handed over before every rank has found its data right.
            world.barrier();
            point.freeWindow();
            return results;
        }
    }

    private static List<Step> steps(Selection selection, int ranks) {
        List<Step> steps = new ArrayList<>();
        for (String name : selection.benchmarks()) {
            Definition definition = Catalog.named(name);
            for (String memory : selection.memories()) {
                for (Definition.Series series : definition.series()) {
                    for (int bytes : definition.sweep().sizes(selection.sizes(), ranks)) {
                        // With no data, the kinds of memory do not differ.
                        if (bytes > 0 || memory.equals(selection.memories().getFirst())) {
                            steps.add(new Step(definition, series, memory, bytes));
                        }
                    }
                }
            }
        }
        return steps;
    }

    private static String variant(Selection selection, Definition definition) {
        return selection.variant().isEmpty() && !definition.collective().isEmpty()
                ? Circumstances.forcedAlgorithm(definition.collective())
                : selection.variant();
    }

    private static Measurement withVariant(Measurement row, String variant) {
        String joined = row.variant() + (row.variant().isEmpty() || variant.isEmpty() ? "" : ", ") + variant;
        return new Measurement(
                row.benchmark(),
                joined,
                row.memory(),
                row.ranks(),
                row.bytes(),
                row.samples(),
                row.medianMicros(),
                row.spreadMicros(),
                row.p99Micros(),
                row.value(),
                row.unit(),
                row.passed());
    }
}
