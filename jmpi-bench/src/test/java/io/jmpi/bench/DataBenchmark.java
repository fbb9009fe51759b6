package io.jmpi.bench;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** What {@code scripts/data-benchmark} runs: records, objects and exact sums, each beside what a program would do without jmpi's help. */
final class DataBenchmark {
    private static final int COUNT = 100_000;
    private static final int WARM_ROUNDS = 60;
    private static final int ROUNDS = 101;

    record Body(long id, double x, double y, double z, double mass) {}

    record Vec(double x, double y, double z) {}

    record Particle(long id, Vec at, Vec speed, DayOfWeek born) {}

    record Trade(long id, String symbol, double price, int amount, DayOfWeek day) {}

    private final Comm world;

    private DataBenchmark(Comm world) {
        this.world = world;
    }

    static void main() {
        Mpi.run(world -> new DataBenchmark(world).run());
    }

    private void run() {
        DayOfWeek[] days = DayOfWeek.values();
        Body[] bodies = new Body[COUNT];
        Arrays.setAll(bodies, i -> new Body(i, i, -i, 0.5, 1));
        compare("records of 5 primitives", "by hand", () -> exchanged(bodies), () -> byHand(bodies));
        Particle[] particles = new Particle[COUNT];
        Arrays.setAll(particles, i -> new Particle(i, new Vec(i, 1, 2), new Vec(3, 4, -i), days[i % 7]));
        compare("nested records", "by hand", () -> exchanged(particles), () -> byHand(particles, days));

        List<Trade> trades = new ArrayList<>();
        Map<String, String> words = new HashMap<>();
        for (int i = 0; i < COUNT; i++) {
            trades.add(new Trade(i, "symbol" + i % 1000, i / 7.0, i % 500, days[i % 7]));
            words.put("key-" + i, "the value of key " + i);
        }
        compare("list of records", "Kryo", throughCodec(trades), throughKryo(trades));
        compare("map of strings", "Kryo", throughCodec(words), throughKryo(words));

        double[] numbers = new Random(world.rank()).doubles(1_000_000, -1, 1).toArray();
        compare("exactSum", "plain sum", () -> (float) world.exactSum(Buf.of(numbers)), () ->
                (float) world.allreduce(sum(numbers), Op.SUM));
    }

    /** The two take turns, so a change in the machine's speed meets both. They must give equal results. */
    private void compare(String title, String rival, Supplier<Object> own, Supplier<Object> other) {
        if (!Objects.deepEquals(own.get(), other.get())) {
            throw new AssertionError(title + ": the results differ");
        }
        double[][] millis = new double[2][ROUNDS];
        for (int round = -WARM_ROUNDS; round < ROUNDS; round++) {
            for (int side = 0; side < 2; side++) {
                world.barrier();
                long start = System.nanoTime();
                Objects.requireNonNull((side == 0 ? own : other).get());
                millis[side][Math.max(0, round)] = world.allreduce(System.nanoTime() - start, Op.MAX) / 1e6;
            }
        }
        Arrays.sort(millis[0]);
        Arrays.sort(millis[1]);
        if (world.rank() == 0) {
            double[] medians = {millis[0][ROUNDS / 2], millis[1][ROUNDS / 2]};
            System.out.printf(
                    Locale.ROOT,
                    "%-24s jmpi %7.2f ms, %-9s %7.2f ms, ratio %.2f%n",
                    title,
                    medians[0],
                    rival,
                    medians[1],
                    medians[0] / medians[1]);
        }
    }

    private int[] evenCounts(int perRecord) {
        return IntStream.range(0, world.size())
                .map(rank -> perRecord * ((COUNT + rank) / world.size()))
                .toArray();
    }

    private <R extends Record> R[] exchanged(R[] records) {
        return world.exchanged(Buf.of(records).blocks(evenCounts(1))).array();
    }

    private Body[] byHand(Body[] bodies) {
        double[] packed = new double[5 * bodies.length];
        int at = 0;
        for (Body body : bodies) {
            packed[at++] = (double) body.id;
            packed[at++] = body.x;
            packed[at++] = body.y;
            packed[at++] = body.z;
            packed[at++] = body.mass;
        }
        double[] got = world.exchanged(Buf.of(packed).blocks(evenCounts(5))).array();
        Body[] made = new Body[got.length / 5];
        for (int i = 0; i < made.length; i++) {
            made[i] = new Body((long) got[5 * i], got[5 * i + 1], got[5 * i + 2], got[5 * i + 3], got[5 * i + 4]);
        }
        return made;
    }

    private Particle[] byHand(Particle[] particles, DayOfWeek[] days) {
        double[] packed = new double[8 * particles.length];
        int at = 0;
        for (Particle particle : particles) {
            packed[at++] = (double) particle.id;
            packed[at++] = particle.at.x;
            packed[at++] = particle.at.y;
            packed[at++] = particle.at.z;
            packed[at++] = particle.speed.x;
            packed[at++] = particle.speed.y;
            packed[at++] = particle.speed.z;
            packed[at++] = particle.born.getValue() - 1;
        }
        double[] got = world.exchanged(Buf.of(packed).blocks(evenCounts(8))).array();
        Particle[] made = new Particle[got.length / 8];
        for (int i = 0; i < made.length; i++) {
            made[i] = new Particle(
                    (long) got[8 * i],
                    new Vec(got[8 * i + 1], got[8 * i + 2], got[8 * i + 3]),
                    new Vec(got[8 * i + 4], got[8 * i + 5], got[8 * i + 6]),
                    days[(int) got[8 * i + 7]]);
        }
        return made;
    }

    /** Both sides write to a stream in memory, and read from one. */
    private static Supplier<Object> throughCodec(Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        return () -> {
            try {
                bytes.reset();
                Codec.standard().encode(value, bytes);
                return Codec.standard().decode(new ByteArrayInputStream(bytes.toByteArray()), bytes.size());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    /** With its classes registered, no tracking of references, and its buffers kept from round to round. */
    private static Supplier<Object> throughKryo(Object value) {
        Kryo kryo = new Kryo();
        List.of(ArrayList.class, HashMap.class, Trade.class, DayOfWeek.class).forEach(kryo::register);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Output out = new Output(bytes, 16 << 10);
        Input in = new Input(16 << 10);
        return () -> {
            bytes.reset();
            kryo.writeClassAndObject(out, value);
            out.flush();
            in.setInputStream(new ByteArrayInputStream(bytes.toByteArray()));
            return kryo.readClassAndObject(in);
        };
    }

    private static double sum(double[] numbers) {
        double sum = 0;
        for (double number : numbers) {
            sum += number;
        }
        return sum;
    }
}
