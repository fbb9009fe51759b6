package io.jmpi.tests.collectives;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** A job in which one rank differs from the others in one argument of one collective. All follows from a seed. */
record Mismatch(
        long seed, int ranks, int oddRank, Aspect aspect, Call common, Call odd, int callsBefore, int callsAfter) {
    /** What differs, with the word by which an error must name it. */
    enum Aspect {
        KIND("kinds of collective"),
        MODE("kinds of collective"),
        ROOT("roots differ"),
        OPERATOR("operators differ"),
        TYPE("types differ"),
        COUNT("counts differ");

        final String words;

        Aspect(String words) {
            this.words = words;
        }
    }

    private static final List<String> ROOTED = List.of("bcast", "reduce", "gather", "scatter", "gatherv", "scatterv");
    private static final List<String> REDUCING =
            List.of("reduce", "allreduce", "scan", "exscan", "reduceScatter", "reduceScatterv");
    private static final List<String> KINDS = List.of(
            "barrier",
            "bcast",
            "reduce",
            "allreduce",
            "gather",
            "scatter",
            "allgather",
            "alltoall",
            "gatherv",
            "scatterv",
            "allgatherv",
            "alltoallv",
            "alltoallw",
            "reduceScatter",
            "reduceScatterv",
            "scan",
            "exscan");

    /** In ints, on both sides of each size at which the board, an algorithm or a protocol changes. */
    private static final int[] COUNTS = {
        0, 1, 2, 62, 63, 64, 65, 313, 512, 513, 1024, 1025, 2048, 2049, 4096, 4097, 8192, 8193, 16_384, 65_536, 65_537,
        1 << 20
    };

    private static final int MODES = 3;

    static Mismatch of(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int ranks = random.nextInt(2, 7);
        Aspect aspect = Aspect.values()[Math.floorMod(seed, Aspect.values().length)];
        String kind = pick(
                random,
                switch (aspect) {
                    case KIND, MODE -> KINDS;
                    case ROOT -> ROOTED;
                    case OPERATOR -> REDUCING;
                    case TYPE, COUNT -> KINDS.subList(1, KINDS.size());
                });
        int place = random.nextInt(aspect == Aspect.TYPE ? 1 : 0, COUNTS.length);
        int mode = random.nextInt(MODES);
        int root = random.nextInt(ranks);
        Call common = new Call(kind, mode, root, false, false, COUNTS[place]);
        int otherPlace = random.nextBoolean() ? place + 1 : place + random.nextInt(1, COUNTS.length);
        Call odd = new Call(
                aspect == Aspect.KIND
                        ? KINDS.get((KINDS.indexOf(kind) + random.nextInt(1, KINDS.size())) % KINDS.size())
                        : kind,
                aspect == Aspect.MODE ? (mode + random.nextInt(1, MODES)) % MODES : mode,
                aspect == Aspect.ROOT ? (root + random.nextInt(1, ranks)) % ranks : root,
                aspect == Aspect.OPERATOR,
                aspect == Aspect.TYPE,
                COUNTS[aspect == Aspect.COUNT ? otherPlace % COUNTS.length : place]);
        int oddRank = random.nextInt(ranks);
        // These two are one collective, whose counts are given in two ways.
        if (aspect == Aspect.KIND && kind.startsWith("reduceScatter") && odd.kind.startsWith("reduceScatter")) {
            odd = new Call("scan", mode, root, false, false, common.count);
        }
        return new Mismatch(seed, ranks, oddRank, aspect, common, odd, random.nextInt(3), random.nextInt(3));
    }

    private static String pick(SplittableRandom random, List<String> kinds) {
        return kinds.get(random.nextInt(kinds.size()));
    }

    static void main(String[] args) {
        Mpi.run(world -> of(Long.parseLong(args[0])).run(world, true));
    }

    void run(Comm world, boolean differs) throws Exception {
        for (int i = 0; i < callsBefore; i++) {
            world.bcastInt(i, 0);
        }
        (differs && world.rank() == oddRank ? odd : common).make(world);
        for (int i = 0; i < callsAfter; i++) {
            world.bcastInt(i, i % ranks);
        }
    }

    /** The modes are blocking, non-blocking and persistent. Floats take as many bytes as ints. */
    record Call(String kind, int mode, int root, boolean max, boolean floats, int count) {
        void make(Comm world) throws Exception {
            Object[] arguments = arguments(world.size());
            Object target = mode == 0 ? world : mode == 1 ? world.nonblocking() : world.persistent();
            for (Method method : (mode == 0 ? Comm.class : Operations.class).getMethods()) {
                if (method.getName().equals(kind) && takes(method, arguments)) {
                    finish(method, target, arguments);
                    return;
                }
            }
            throw new AssertionError("no method for " + this);
        }

        private static boolean takes(Method method, Object[] arguments) {
            Class<?>[] types = method.getParameterTypes();
            boolean all = types.length == arguments.length;
            for (int i = 0; all && i < types.length; i++) {
                all = types[i] == int.class ? arguments[i] instanceof Integer : types[i].isInstance(arguments[i]);
            }
            return all;
        }

        private static void finish(Method method, Object target, Object[] arguments) throws Exception {
            try {
                Object result = method.invoke(target, arguments);
                if (result instanceof PersistentRequest persistent) {
                    persistent.start();
                }
                if (result instanceof Request request) {
                    request.await();
                }
            } catch (InvocationTargetException e) {
                throw e.getCause() instanceof Exception cause ? cause : e;
            }
        }

        private Object[] arguments(int ranks) {
            Op<Object> op = max ? Op.MAX : Op.SUM;
            return switch (kind) {
                case "barrier" -> new Object[0];
                case "bcast" -> new Object[] {buffer(1), root};
                case "reduce" -> new Object[] {buffer(1), buffer(1), op, root};
                case "gather" -> new Object[] {buffer(1), buffer(ranks), root};
                case "scatter" -> new Object[] {buffer(ranks), buffer(1), root};
                case "allgather" -> new Object[] {buffer(1), buffer(ranks)};
                case "alltoall" -> new Object[] {buffer(ranks), buffer(ranks)};
                case "gatherv" -> new Object[] {buffer(1), blocks(ranks), root};
                case "scatterv" -> new Object[] {blocks(ranks), buffer(1), root};
                case "allgatherv" -> new Object[] {buffer(1), blocks(ranks)};
                case "alltoallv" -> new Object[] {blocks(ranks), blocks(ranks)};
                case "alltoallw" -> new Object[] {buffers(ranks), buffers(ranks)};
                case "reduceScatter" -> new Object[] {buffer(ranks), buffer(1), op};
                case "reduceScatterv" -> new Object[] {blocks(ranks), buffer(1), op};
                default -> new Object[] {buffer(1), buffer(1), op};
            };
        }

        private Buf<?> buffer(int blocks) {
            return floats ? Buf.of(new float[blocks * count]) : Buf.of(new int[blocks * count]);
        }

        private Blocks<?> blocks(int ranks) {
            int[] counts = new int[ranks];
            Arrays.fill(counts, count);
            return buffer(ranks).blocks(counts);
        }

        private List<Buf<?>> buffers(int ranks) {
            List<Buf<?>> all = new ArrayList<>();
            for (int rank = 0; rank < ranks; rank++) {
                all.add(buffer(1));
            }
            return all;
        }
    }
}
