package io.jmpi.tests.cluster;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** A rank for the tests of other launchers. The argument says what it does. */
final class LaunchersProbe {
    private static final int[] VALUE_LENGTHS = {0, 1, 5000};

    private LaunchersProbe() {}

    static void main(String[] args) throws Throwable {
        switch (args[0]) {
            case "describe" -> describe();
            case "read-late" -> readLate();
            case "throw" ->
                failLastRank(_ -> {
                    throw new IllegalStateException("broken on purpose");
                });
            case "abort" -> failLastRank(world -> world.abort(7));
            case "halt" -> failLastRank(_ -> Runtime.getRuntime().halt(9));
            default -> throw new IllegalArgumentException(args[0]);
        }
    }

    private static void describe() throws Throwable {
        long[] handlers = signalHandlers();
        Mpi.run(world -> {
            List<String> mapped = Files.readAllLines(Path.of("/proc/self/maps"));
            boolean jna = mapped.stream().anyMatch(line -> line.contains("/jna") && !line.endsWith(".jar"));
            String pmix = mapped.stream()
                    .filter(line -> line.contains("/libpmix.so"))
                    .map(line -> line.substring(line.indexOf('/')))
                    .findFirst()
                    .orElse("none");
            print("rank " + world.rank() + " of " + world.size() + " on "
                    + Files.readString(Path.of("/proc/sys/kernel/hostname")).strip() + " jna=" + jna + " pmix=" + pmix
                    + " collector="
                    + ManagementFactory.getGarbageCollectorMXBeans().getFirst().getName());
        });
        if (!Arrays.equals(handlers, signalHandlers())) {
            throw new AssertionError("a signal handler has changed");
        }
    }

    /** The last rank reads the others' values only when their processes have ended. */
    private static void readLate() throws InterruptedException {
        Bootstrap bootstrap = Bootstraps.connect(System.getenv());
        bootstrap.put("pid", Long.toString(ProcessHandle.current().pid()).getBytes(UTF_8));
        bootstrap.fence();
        for (int length : VALUE_LENGTHS) {
            bootstrap.put("value" + length, value(bootstrap.rank(), length));
        }
        bootstrap.fence();
        int last = bootstrap.size() - 1;
        if (bootstrap.rank() == last) {
            for (int peer = 0; peer < last; peer++) {
                long pid = Long.parseLong(new String(bootstrap.get(peer, "pid"), UTF_8));
                while (runs(pid)) {
                    Thread.sleep(10);
                }
            }
            Thread.sleep(300); // for the daemons of emptied nodes to end too
            for (int owner = 0; owner <= last; owner++) {
                for (int length : VALUE_LENGTHS) {
                    if (!Arrays.equals(value(owner, length), bootstrap.get(owner, "value" + length))) {
                        throw new AssertionError("wrong value of " + length + " bytes from rank " + owner);
                    }
                }
            }
            print("read the values of " + bootstrap.size() + " ranks");
        }
        bootstrap.finish();
    }

    /** Hydra leaves an ended rank as a zombie, which has no executable. */
    private static boolean runs(long pid) {
        return Files.exists(Path.of("/proc/" + pid + "/exe"));
    }

    /** The others stay out of jmpi, so that only the launcher can end them. */
    private static void failLastRank(Consumer<Comm> failure) {
        Mpi.run(world -> {
            world.barrier();
            if (world.rank() == world.size() - 1) {
                failure.accept(world);
            }
            Thread.sleep(Long.MAX_VALUE);
        });
    }

    private static byte[] value(int rank, int length) {
        byte[] value = new byte[length];
        new Random(rank).nextBytes(value);
        return value;
    }

    /** In one write, since not every launcher keeps the lines of ranks apart. */
    private static void print(String line) {
        IO.print(line + "\n");
    }

    /** The first word of {@code struct sigaction} for SIGHUP to SIGTERM. */
    @SuppressWarnings("restricted")
    private static long[] signalHandlers() throws Throwable {
        Linker linker = Linker.nativeLinker();
        MethodHandle sigaction = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("sigaction"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, ADDRESS, ADDRESS));
        long[] handlers = new long[15];
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment action = arena.allocate(256, 16);
            for (int signal = 1; signal <= handlers.length; signal++) {
                if ((int) sigaction.invokeExact(signal, MemorySegment.NULL, action) != 0) {
                    throw new AssertionError("sigaction refuses signal " + signal);
                }
                handlers[signal - 1] = action.get(JAVA_LONG, 0);
            }
        }
        return handlers;
    }
}
