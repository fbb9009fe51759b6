package io.jmpi.cli.doctor;

import io.jmpi.MpiException;
import io.jmpi.cli.OtherLoad;
import io.jmpi.cli.doctor.Facts.Row;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** The doctor with no launcher: what a job on this host would use, and how to fix what is slow. */
final class Doctor {
    private static final List<String> CONCLUSIONS = List.of(HostCheck.ON_ONE_HOST, HostCheck.BETWEEN_HOSTS);

    private final PrintStream out;

    Doctor(PrintStream out) {
        this.out = out;
    }

    /** Returns the exit code: 0 if a job can run, however slowly. */
    int examine(Settings settings) throws IOException, InterruptedException {
        HostCheck check = new HostCheck(settings, Runtime.getRuntime().availableProcessors());
        Facts facts;
        try {
            facts = check.system();
        } catch (MpiException e) {
            print(HostCheck.jdk());
            print(new Row("Settings", String.valueOf(e.getMessage())));
            return 1;
        }
        Row load = new Row("Load", OtherLoad.measure().text());
        facts = facts.and(new Facts(List.of(load), List.of(), List.of(), null, null))
                .and(HostCheck.trialJob());
        // Shown before libfabric is loaded, which may crash.
        facts.rows().stream().filter(row -> !isConclusion(row)).forEach(this::print);
        Facts fabric = check.fabric();
        fabric.rows().stream().filter(row -> !isConclusion(row)).forEach(this::print);
        facts = facts.and(fabric);
        out.println();
        facts.rows().stream().filter(Doctor::isConclusion).forEach(this::print);
        out.println();
        List<String> advice = new ArrayList<>(facts.failures());
        advice.addAll(facts.advice());
        out.println(advice.isEmpty() ? "Nothing to fix." : "To fix:");
        advice.forEach(line -> out.println("- " + line));
        return facts.failures().isEmpty() ? 0 : 1;
    }

    private static boolean isConclusion(Row row) {
        return CONCLUSIONS.contains(row.label());
    }

    private void print(Row row) {
        out.printf("%-19s %s%n", row.label(), row.text());
    }
}
