package io.jmpi.tests.cluster;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.progress.OneRankAway;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.nio.file.Path;

/**
 * The probe, random traffic, the solver and {@link OneRankAway} in one job, since starting a JVM is most of what a job
 * costs in the guest. After each, rank 0 prints what the fabric carried for all ranks. The compiled solver must be on
 * the class path, and the argument is a new folder.
 */
final class VerbsWorkload {
    static final int MESSAGES = 120;

    private final Comm world;
    private long sent;
    private long pulled;

    private VerbsWorkload(Comm world) {
        this.world = world;
    }

    static void main(String[] args) {
        Mpi.run(world -> new VerbsWorkload(world).run(Path.of(args[0])));
    }

    private void run(Path folder) throws ReflectiveOperationException, IOException, InterruptedException {
        InterfaceProbe.run(world);
        report("probe");

        long[] totals = (long[]) method(RandomTraffic.class, "run").invoke(null, world, 1L, MESSAGES, 1_000_000);
        report("traffic of " + totals[0] + " messages");

        Class<?> type = Class.forName("ConjugateGradient");
        Constructor<?> constructor = type.getDeclaredConstructor();
        constructor.setAccessible(true);
        Object solver = constructor.newInstance();
        Object whole = method(type, "laplacian").invoke(solver, 20);
        method(type, "solve").invoke(solver, world, method(type, "distribute").invoke(solver, world, whole));
        report("solver");

        OneRankAway.run(world, folder, 1 << 19, false);
        report("one rank away");
    }

    private void report(String phase) {
        long sentNow = total("fabric.bytes.sent");
        long pulledNow = total("fabric.bytes.pulled");
        String line = phase + ": verbs on " + total("fabric.provider.verbs") + " ranks, dropped "
                + total("fabric.packets.dropped") + ", sent " + (sentNow - sent) + ", pulled " + (pulledNow - pulled);
        sent = sentNow;
        pulled = pulledNow;
        if (world.rank() == 0) {
            IO.println(line);
        }
    }

    private long total(String counter) {
        long own = world.counters().getOrDefault(counter, 0L);
        return world.allreduce(own, Op.SUM);
    }

    private static Method method(Class<?> type, String name) throws NoSuchMethodException {
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name)) {
                method.setAccessible(true);
                return method;
            }
        }
        throw new NoSuchMethodException(type.getName() + "." + name);
    }
}
