package io.jmpi.core.operation;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.runtime.Wiring;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Move;
import io.jmpi.core.schedule.Place;
import io.jmpi.core.schedule.Rounds;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.MixedMailboxes;
import io.jmpi.core.shm.Sheet;
import io.jmpi.core.shm.SheetLender;
import io.jmpi.core.shm.ShmTransport;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two ranks on one board, taking turns on one thread: rank 0 in the JNI library, and rank 1 in its twin. */
@EnabledOnOs(OS.LINUX)
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BoardTwinsTest {
    private static final Hosts HOSTS = new Hosts(new int[2], false);
    private static final Place INPUT = Place.of(Slice.input(0, 0));
    private static final Place OUTPUT = Place.of(Slice.output(0, 0));
    private static final double[] AWKWARD = {
        0.0,
        -0.0,
        1.5,
        -3,
        Double.MIN_VALUE,
        Double.MAX_VALUE,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.NaN,
        Double.longBitsToDouble(0xfff8_0000_0000_1234L)
    };

    private final Random random = new Random(1);
    private final BoardRunner[] runners = new BoardRunner[2];

    @BeforeAll
    static void load() {
        assertNull(NativeSupport.whyNoLibrary());
    }

    BoardTwinsTest() {
        Settings settings = new Settings(Map.of(), Map.of());
        Host[] hosts = MixedMailboxes.hosts(2, rank -> rank == 0);
        for (int rank = 0; rank < 2; rank++) {
            Host host = hosts[rank];
            Wiring wiring = new Wiring(rank, 2, new ShmTransport(host, settings), host.members(), null, host, HOSTS, 0);
            Context world = new Floors(wiring, settings, new Scheduler(host)).home.world;
            runners[rank] = BoardRunner.of(world, HOSTS, host, new int[] {SheetLender.WORLD, SheetLender.WORLD});
        }
    }

    private void begin(
            int rank, Rounds rounds, ElementType<?> type, long count, Object in, Object out, Reduction reduction) {
        Call call = new Call(Collective.ALLREDUCE, rank, HOSTS, 0, count, (int) type.size(), false, true, null, null);
        Schedule.Builder schedule = new Schedule.Builder();
        schedule.share(rounds);
        BoardProgram program = BoardProgram.allOf(schedule.build("test"), call, call.bytes(), runners[rank])[0];
        runners[rank].bind(in, 0, out, 0, null, reduction);
        runners[rank].begin(program, program.signature(type.code(), 5), program.signature(type.code(), 5), null);
    }

    private int proceed(int rank) {
        return runners[rank].proceed(0, 0);
    }

    private void finishBoth() {
        for (int[] states = {-1, -1};
                states[0] != BoardInterpreter.FINISHED || states[1] != BoardInterpreter.FINISHED; ) {
            int rank = random.nextInt(2);
            states[rank] = proceed(rank);
            assertTrue(states[rank] != BoardInterpreter.MISFIT);
        }
    }

    private static Rounds allreduce(int rank, long count, long stride) {
        List<Move> moves = List.of(
                new Move.Open(),
                new Move.Copy(INPUT, Place.draft(0), stride, count),
                new Move.Advance(),
                new Move.Await(1 - rank),
                new Move.Reduce(Place.post(0, 0), Place.post(1, 0), OUTPUT, stride, count));
        return new Rounds(moves, stride, stride, Math.ceilDiv(count, stride), false, 0);
    }

    private static Rounds broadcast(int rank, int root, long count) {
        List<Move> moves = rank == root
                ? List.of(new Move.Open(), new Move.Copy(INPUT, Place.draft(0), count, count), new Move.Advance())
                : List.of(
                        new Move.Advance(),
                        new Move.Await(root),
                        new Move.Copy(Place.post(root, 0), OUTPUT, count, count));
        return new Rounds(moves, count, count, 1, false, 0);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
    void bothReduceToTheSameBits(int operator) {
        Op<?> op = List.<Op<?>>of(Op.SUM, Op.PROD, Op.MIN, Op.MAX, Op.BAND, Op.BOR, Op.BXOR)
                .get(operator);
        List<ElementType<?>> types = List.of(ElementType.INT, ElementType.LONG, ElementType.FLOAT, ElementType.DOUBLE);
        for (int round = 0; round < 200; round++) {
            ElementType<?> type = types.get(round % (operator < 4 ? 4 : 2));
            int count = 1 + random.nextInt(round % 10 == 0 ? 40_000 : 40);
            long stride = Math.min(count, 1 + random.nextInt(8192));
            Reduction reduction = Reduction.of(op, type).withOneNan();
            assertTrue(reduction.inLibrary() >= 0);
            Object[] data = {operands(type, count), operands(type, count)};
            Object expected = operands(type, count);
            reduction.apply(data[0], 0, data[1], 0, expected, 0, count * type.size());
            for (int rank = 0; rank < 2; rank++) {
                begin(rank, allreduce(rank, count, stride), type, count, data[rank], data[rank], reduction);
            }
            finishBoth();
            for (Object result : data) {
                MemorySegment bits = Memory.segmentOf(result);
                assertEquals(-1, bits.mismatch(Memory.segmentOf(expected)), op + " of " + count + " " + type);
            }
        }
    }

    private Object operands(ElementType<?> type, int length) {
        Object array = Array.newInstance(type.arrayClass().componentType(), length);
        for (int i = 0; i < length; i++) {
            double fraction = random.nextBoolean() ? random.nextGaussian() : AWKWARD[random.nextInt(AWKWARD.length)];
            switch (array) {
                case int[] ints -> ints[i] = random.nextInt();
                case long[] longs -> longs[i] = random.nextLong();
                case float[] floats -> floats[i] = (float) fraction;
                default -> ((double[]) array)[i] = fraction;
            }
        }
        return array;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aWriterStopsBeforeItOverwritesWhatIsUnread(int root) {
        for (int count : new int[] {1, 8192}) {
            int room = count == 1 ? Sheet.DEPTH : Sheet.QUARTERS;
            long[] data = new long[count];
            for (int call = 0; call <= room; call++) {
                data[0] = call;
                begin(root, broadcast(root, root, count), ElementType.LONG, count, data, data, null);
                assertEquals(call < room ? BoardInterpreter.FINISHED : BoardInterpreter.AWAITS_READER, proceed(root));
            }
            for (int call = 0; call <= room; call++) {
                long[] copy = new long[count];
                begin(1 - root, broadcast(1 - root, root, count), ElementType.LONG, count, copy, copy, null);
                assertEquals(BoardInterpreter.FINISHED, proceed(1 - root));
                assertEquals(call, copy[0]);
                assertEquals(BoardInterpreter.FINISHED, proceed(root));
            }
        }
    }

    /** The signatures are equal, as those of real calls can be. */
    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aPostOfAnotherLengthIsNotRead(int root) {
        long[] copy = new long[100];
        begin(
                root,
                broadcast(root, root, 101),
                ElementType.LONG,
                101,
                random.longs(101).toArray(),
                copy,
                null);
        begin(1 - root, broadcast(1 - root, root, 100), ElementType.LONG, 100, copy, copy, null);
        assertEquals(BoardInterpreter.AWAITS_POST, proceed(1 - root));
        assertEquals(BoardInterpreter.FINISHED, proceed(root));
        assertEquals(BoardInterpreter.MISFIT, proceed(1 - root));
        assertArrayEquals(new long[100], copy);
    }

    @Test
    void theLibraryHearsOfAnOperatorThatThrewInTheTwin() {
        Op<long[]> broken = Op.ofLongs((_, _) -> {
            throw new ArithmeticException("broken");
        });
        for (int rank = 0; rank < 2; rank++) {
            Reduction reduction = Reduction.of(rank == 0 ? Op.SUM : broken, ElementType.LONG);
            begin(rank, allreduce(rank, 64, 16), ElementType.LONG, 64, new long[64], new long[64], reduction);
        }
        finishBoth();
        assertEquals("the operation has failed on the peer", runners[0].end().detail());
        assertTrue(runners[1].end().detail().contains("broken"));
    }
}
