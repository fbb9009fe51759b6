package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Coordinator.Place;
import io.jmpi.cli.doctor.Examiner.Answer;
import io.jmpi.cli.doctor.Examiner.Order;
import io.jmpi.cli.doctor.Facts.Limits;
import io.jmpi.cli.doctor.Facts.Row;
import io.jmpi.cli.doctor.Reading.Stage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Hosts {@code n0000} and up, which answer a real coordinator with figures from a model. Each is up to a quarter off, by noise. */
final class SyntheticCluster {
    static final double RATE = 10e9;
    static final double LATENCY = 2e-6;
    static final Budget MINUTE = new Budget(Duration.ofMinutes(1));

    /** The share of its usual speed that something has in a pass. For a link, 0 is a failure. */
    interface Model {
        double share(int from, int to, int pass);
    }

    Model bandwidth = (_, _, _) -> 1;
    Model promptness = (_, _, _) -> 1;
    Model processor = (_, _, _) -> 1;
    Model memory = (_, _, _) -> 1;
    IntFunction<Facts> facts = host -> facts(host, "verbs;ofi_rxm", "25.0.3", 1 << 20);

    private final int size;
    private final long seed;

    SyntheticCluster(int size, long seed) {
        this.size = size;
        this.seed = seed;
    }

    static String name(int host) {
        return String.format(Locale.ROOT, "n%04d", host);
    }

    static Facts facts(int host, String provider, String jdk, long openFiles) {
        String address = "10.1." + host / 256 + "." + host % 256;
        return new Facts(
                List.of(new Row("JDK", jdk), new Row("Between hosts", provider + " on ib0 (" + address + ")")),
                List.of(),
                List.of(),
                provider,
                new Limits(64, openFiles, Long.MAX_VALUE));
    }

    Survey survey() {
        Random noise = new Random(seed);
        List<Place> places = IntStream.range(0, size)
                .mapToObj(host -> new Place(name(host), ""))
                .toList();
        Coordinator coordinator = new Coordinator(places, MINUTE, new Random(seed));
        coordinator.take(IntStream.range(0, size)
                .mapToObj(host -> new Answer(facts.apply(host), speed(host, 0, noise), List.of()))
                .toList());
        for (int pass = 1; pass < Budget.PASSES; pass++) {
            List<Answer> answers = new ArrayList<>();
            for (Order order : coordinator.plan(pass)) {
                int host = answers.size();
                List<Reading> readings = new ArrayList<>();
                for (int partner : order.partners()) {
                    if (partner != Examiner.NOBODY) {
                        readings.add(reading(host, partner, pass, noise));
                    }
                }
                answers.add(new Answer(Facts.NONE, order.timeCore() ? speed(host, pass, noise) : null, readings));
            }
            coordinator.take(answers);
        }
        return coordinator.survey();
    }

    private Speed speed(int host, int pass, Random noise) {
        return new Speed(
                1e9 * processor.share(host, host, pass) * noise.nextDouble(0.75, 1),
                8e9 * memory.share(host, host, pass) * noise.nextDouble(0.75, 1));
    }

    private Reading reading(int from, int to, int pass, Random noise) {
        double share = bandwidth.share(from, to, pass);
        return share == 0
                ? new Reading.Failed(Stage.CONNECTING, Deadline.MISSED)
                : new Reading.Timed(
                        "verbs",
                        LATENCY / promptness.share(from, to, pass) / noise.nextDouble(0.75, 1),
                        RATE * share * noise.nextDouble(0.75, 1));
    }
}
