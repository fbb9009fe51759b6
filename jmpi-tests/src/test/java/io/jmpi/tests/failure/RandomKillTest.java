package io.jmpi.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills a rank or the launcher at a random moment of a job's life. {@code jmpitest.kills} sets the number of ranks to
 * kill, with a launcher for every five, and {@code jmpitest.seed} the first seed.
 */
@Tag("process")
class RandomKillTest {
    private static final int KILLS = Integer.getInteger("jmpitest.kills", Requires.ALL ? 200 : 6);
    private static final long SEED = Long.getLong("jmpitest.seed", 1);
    private static final long DEADLINE_MILLIS = 60_000;
    private static final int KILLED = 137;

    /** The JDK prints this if SIGTERM comes before its module system is up, and so before any code of jmpi runs. */
    private static final String ENDED_WHILE_BOOTING = "Runtime\\.exit\\(143\\) logging failed: .*\n";

    @TempDir
    Path scratch;

    private long slowestMillis;

    @Test
    void aKilledRankEndsTheJob() throws Exception {
        killInTurn(KILLS, false);
    }

    @Test
    void aKilledLauncherTakesItsRanksAlong() throws Exception {
        killInTurn(Math.max(2, KILLS / 5), true);
    }

    private void killInTurn(int kills, boolean launcher) throws Exception {
        long seed = SEED;
        for (int landed = 0; landed < kills; seed++) {
            assertTrue(seed - SEED < 2L * kills + 10, "most jobs were over before the kill");
            landed += kill(seed, launcher) ? 1 : 0;
        }
        IO.println(kills + " kills in " + (seed - SEED) + " jobs; the slowest end took " + slowestMillis + " ms");
    }

    /** Returns false if the job was over first. */
    private boolean kill(long seed, boolean launcher) throws Exception {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        int size = 2 + random.nextInt(2);
        int rank = random.nextInt(size);
        Path folder = Files.createDirectory(scratch.resolve("" + seed));
        try (Running job = Job.of(Traffic.class, size)
                .transport(
                        List.of(Transport.SHM, Transport.OWN_TCP, Transport.TCP).get(Math.floorMod(seed, 3)))
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .setting("jmpi.shm.directory", folder.toString())
                .setting("java.io.tmpdir", folder.toString())
                .command()
                .env("TMPDIR", folder.toString())
                .start()) {
            ProcessHandle victim = awaitRank(job, rank);
            // The moment counts from a milestone, so that every stage gets its share on a machine of any speed.
            switch (random.nextInt(5)) {
                case 0, 1 -> Thread.sleep(random.nextInt(700));
                case 2, 3 -> sleepAfter(job, "running", random.nextInt(Traffic.MILLIS));
                default -> sleepAfter(job, "leaving", random.nextInt(20));
            }
            long killedAt = System.nanoTime();
            (launcher ? job.process() : victim).destroyForcibly();
            job.await();
            while (launcher && !processesOf(folder).isEmpty() && millisSince(killedAt) < DEADLINE_MILLIS) {
                Thread.sleep(20);
            }
            long millis = millisSince(killedAt);
            Outcome outcome = job.await();
            String story = "seed " + seed + ", " + millis + " ms: " + outcome;
            assertEquals(List.of(), processesOf(folder), story);
            assertEquals(
                    List.of(), List.of(Objects.requireNonNull(folder.toFile().list())), story);
            if (outcome.exitCode() == 0) {
                assertTrue(outcome.stdout().contains("rank " + rank + " has left"), story);
                return false;
            }
            assertEquals(KILLED, outcome.exitCode(), story);
            String errors = outcome.stderr().replaceAll(ENDED_WHILE_BOOTING, "");
            if (!launcher) {
                assertEquals("jmpiexec: rank " + rank + " exited with code 137 (SIGKILL)\n", errors, story);
            } else if (!errors.isEmpty() || !outcome.stdout().contains("has left")) {
                assertEquals("jmpiexec: the launcher was killed, so its ranks were ended\n", errors, story);
            }

            slowestMillis = Math.max(slowestMillis, millis);
            return true;
        }
    }

    @Test
    void ranksEndThoughTheirLauncherAndItsReaperAreBothKilled(@TempDir Path folder) throws InterruptedException {
        try (Running job = Job.of(Blocked.class, 2)
                .command()
                .env("TMPDIR", folder.toString())
                .start()) {
            job.awaitOutput("running");
            List<ProcessHandle> ranks = List.of(awaitRank(job, 0), awaitRank(job, 1));
            try {
                job.process()
                        .descendants()
                        .filter(each -> !ranks.contains(each))
                        .forEach(ProcessHandle::destroyForcibly);
                job.process().destroyForcibly();
                long killedAt = System.nanoTime();
                while (!processesOf(folder).isEmpty() && millisSince(killedAt) < DEADLINE_MILLIS) {
                    Thread.sleep(50);
                }
                assertEquals(List.of(), processesOf(folder));
            } finally {
                ranks.forEach(ProcessHandle::destroyForcibly);
            }
        }
    }

    static final class Blocked {
        private Blocked() {}

        static void main() {
            Mpi.run(world -> {
                world.barrier();
                IO.println("running");
                world.recv(new int[1], 1 - world.rank(), 0);
            });
        }
    }

    private static void sleepAfter(Running job, String milestone, int millis) throws InterruptedException {
        job.awaitOutput(milestone);
        Thread.sleep(millis);
    }

    private static ProcessHandle awaitRank(Running job, int rank) throws InterruptedException {
        for (long start = System.nanoTime();
                job.process().isAlive() && millisSince(start) < 100_000;
                Thread.sleep(10)) {
            Optional<ProcessHandle> found = job.process()
                    .children()
                    .filter(child -> has(child.pid(), "PMI_RANK=" + rank))
                    .findAny();
            if (found.isPresent()) {
                return found.get();
            }
        }
        throw new AssertionError("rank " + rank + " never ran: " + job.await());
    }

    /** Every process of the job has inherited its folder. */
    private static List<String> processesOf(Path folder) {
        List<String> found = new ArrayList<>();
        for (String name : Objects.requireNonNull(new File("/proc").list())) {
            if (Character.isDigit(name.charAt(0)) && has(Long.parseLong(name), "TMPDIR=" + folder)) {
                found.add(name);
            }
        }
        return found;
    }

    private static boolean has(long pid, String variable) {
        try {
            return ("\0" + Files.readString(Path.of("/proc/" + pid + "/environ"), StandardCharsets.ISO_8859_1))
                    .contains("\0" + variable + "\0");
        } catch (IOException e) {
            return false;
        }
    }

    private static long millisSince(long start) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }

    /** Small and large messages round a ring, and collectives. */
    static final class Traffic {
        static final int MILLIS = 400;

        private Traffic() {}

        static void main() {
            Mpi.run(Traffic::exchange);
            IO.println("rank " + System.getenv("PMI_RANK") + " has left");
        }

        private static void exchange(Comm world) {
            int next = (world.rank() + 1) % world.size();
            int previous = (world.rank() + world.size() - 1) % world.size();
            byte[] out = new byte[4 << 20];
            byte[] in = new byte[out.length];
            IO.println("running");
            long start = System.nanoTime();
            do {
                for (byte[] message : List.of(new byte[8], out)) {
                    Request send = world.isend(Buf.of(message), next, 0);
                    world.recv(Buf.of(in), previous, 0);
                    send.await();
                }
            } while (world.allreduce(System.nanoTime() - start < MILLIS * 1_000_000L, Op.LAND));
            IO.println("leaving");
        }
    }
}
