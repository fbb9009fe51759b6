package io.jmpi.tests.window;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;

/** What puts, gets and accumulations leave in a window, against plain loops. */
class AccessTest {
    record Particle(double mass, int id) {}

    private record Rule(Op<Object> op, LongBinaryOperator oldWithNew) {}

    private static final List<Rule> RULES = List.of(
            new Rule(Op.SUM, Long::sum),
            new Rule(Op.PROD, (a, b) -> a * b),
            new Rule(Op.MIN, Math::min),
            new Rule(Op.MAX, Math::max),
            new Rule(Op.BXOR, (a, b) -> a ^ b),
            new Rule(Op.BOR, (a, b) -> a | b),
            new Rule(Window.REPLACE, (a, b) -> b),
            new Rule(Window.NO_OP, (a, b) -> a));

    @MpiTest(ranks = 3)
    void randomAccessesAgreeWithAnArray(Comm comm) {
        int size = 60_000;
        int right = (comm.rank() + 1) % comm.size();
        Exposed.inEveryWay(comm, size, exposed -> {
            Random random = new Random(comm.rank());
            long[] model = new long[size];
            exposed.window.lock(right);
            for (int step = 0; step < 40; step++) {
                step(exposed, right, model, random);
            }
            exposed.window.unlock(right);
            comm.sendrecv(Buf.of(model), right, 0, (comm.rank() + comm.size() - 1) % comm.size(), 0);
            assertArrayEquals(model, exposed.contents());
        });
    }

    /** One access to blocks at the target, from every other element at the origin or from all. */
    private static void step(Exposed exposed, int target, long[] model, Random random) {
        int[][] shapes = {{1, 1}, {1, 9}, {1, 2049}, {1, 50_000}, {7, 3}, {1500, 1}, {3, 5000}};
        int[] shape = shapes[random.nextInt(shapes.length)];
        int count = shape[0] * shape[1];
        int stride = shape[1] + random.nextInt(1, 4);
        int first = random.nextInt(model.length - shape[0] * stride);
        Datatype<long[]> type = Datatype.LONG.vector(shape[0], shape[1], stride);
        int gap = random.nextInt(1, 3);
        long[] data = random.longs((long) count * gap).toArray();
        long[] fetched = new long[data.length];
        Buf<long[]> from = Buf.of(data).strided(0, count, gap);
        Buf<long[]> into = Buf.of(fetched).strided(0, count, gap);
        Window window = exposed.window;
        long at = exposed.at(target, first);
        int call = random.nextInt(6);
        Rule rule = RULES.get(call < 2 ? 6 : call < 4 ? 7 : random.nextInt(RULES.size()));
        switch (call) {
            case 0 -> window.put(from, target, at, 1, type);
            case 1 -> window.rput(from, target, at, 1, type).await();
            case 2 -> window.get(into, target, at, 1, type);
            case 3 -> window.rget(into, target, at, 1, type).await();
            case 4 -> window.raccumulate(from, rule.op, target, at, 1, type).await();
            default -> window.getAccumulate(from, into, rule.op, target, at, 1, type);
        }
        if (call != 3) {
            window.flush(target);
        }
        long[] expected = new long[data.length];
        for (int i = 0; i < count; i++) {
            int place = first + i / shape[1] * stride + i % shape[1];
            expected[i * gap] = call < 2 || call == 4 ? 0 : model[place];
            model[place] = rule.oldWithNew.applyAsLong(model[place], data[i * gap]);
        }
        assertArrayEquals(expected, fetched, "call " + call + " on " + Arrays.toString(shape));
    }

    @MpiTest(ranks = 3)
    void oneWindowOfBytesHoldsManyTypes(Comm comm) {
        int right = (comm.rank() + 1) % comm.size();
        try (Window window = Window.allocate(comm, 128, 4);
                Arena confined = Arena.ofConfined()) {
            window.fence();
            window.put(Buf.of(new int[] {7}), right, 1);
            window.accumulate(Buf.of(new double[] {1.5}), Op.SUM, 0, 2);
            window.put(Buf.of(new Particle[] {new Particle(2.5, 11), new Particle(3.5, 12)}), right, 8);
            window.put(Buf.of(new long[] {-1}), Comm.PROC_NULL, 0);
            window.fence();
            MemorySegment memory = window.memory();
            assertEquals(7, memory.get(JAVA_INT, 4));
            assertEquals(comm.rank() == 0 ? 4.5 : 0, memory.get(JAVA_DOUBLE, 8));
            assertEquals(3.5, memory.get(JAVA_DOUBLE.withByteAlignment(4), 44));
            assertEquals(12, memory.get(JAVA_INT, 52));
            Particle[] back = new Particle[1];
            MemorySegment seven = confined.allocate(JAVA_INT);
            Request.awaitAll(window.rget(Buf.of(back), right, 8), window.rget(Buf.of(seven, Datatype.INT), right, 1));
            assertEquals(new Particle(2.5, 11), back[0]);
            assertEquals(7, seven.get(JAVA_INT, 0));
            window.fence(Window.Promise.NO_SUCCEED);
        }
    }

    @MpiTest(ranks = 3)
    void maxlocKeepsPairsTogether(Comm comm) {
        int count = 3000;
        Particle[] mine = new Particle[count];
        Arrays.setAll(mine, i -> new Particle(1 + (i + comm.rank()) % 3, comm.rank()));
        try (Window window = Window.allocate(comm, count, Datatype.of(Particle.class))) {
            window.fence();
            window.accumulate(Buf.of(mine), Op.MAXLOC, 0, 0);
            window.fence();
            window.get(Buf.of(mine), 0, 0);
            window.fence();
        }
        for (int i = 0; i < count; i++) {
            assertEquals(new Particle(3, 2 - i % 3), mine[i]);
        }
    }

    /** The file is sparse, so the window costs two pages. */
    @MpiTest(ranks = 2)
    void reachesPastTwoGibibytes(Comm comm) throws IOException {
        long far = (1L << 32) + 8;
        Path path = Files.createTempFile("window", null);
        try (FileChannel file = FileChannel.open(
                        path, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
                Arena arena = Arena.ofShared()) {
            MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, far + 8, arena);
            Window window = Window.create(comm, Buf.of(memory, Datatype.BYTE));
            int other = 1 - comm.rank();
            window.lock(other);
            window.put(Buf.of(new long[] {40}), other, far);
            window.flush(other);
            assertEquals(40, window.fetchAndOpLong(2, Op.SUM, other, far));
            window.unlock(other);
            window.free();
            assertEquals(42, memory.get(JAVA_LONG, far));
            assertEquals(0, memory.get(JAVA_LONG, 8));
        }
    }
}
