package io.jmpi.fabric.join;

import static io.jmpi.tests.support.Tasks.assertFails;
import static io.jmpi.tests.support.Tasks.await;
import static io.jmpi.tests.support.Tasks.start;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import io.jmpi.tests.support.Tasks;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Joining by address, on loopback. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JoinerTest {
    private static final String KEY = "the key of the job";
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
    private static final Joiner PATIENT = new Joiner("1.0", "h", Duration.ofSeconds(40));
    private static final Joiner HASTY = new Joiner("1.0", "h", Duration.ofSeconds(2));

    private final int port = Tasks.freePort();

    private static GuestBootstrap join(Joiner joiner, int port, int rank, int size, String key) throws IOException {
        return joiner.join(new JoinAddress("127.0.0.1", port, rank, size), key.getBytes(ISO_8859_1));
    }

    /** Returns the session's secret. */
    private static String exchange(GuestBootstrap bootstrap) {
        try {
            for (String name : List.of("first", "second")) {
                bootstrap.put(name, new byte[100 * bootstrap.rank()]);
                bootstrap.fence();
            }
        } catch (MpiException e) {
            bootstrap.endStart(e.getMessage());
            throw e;
        }
        bootstrap.endStart(null);
        for (int owner = 0; owner < bootstrap.size(); owner++) {
            assertArrayEquals(new byte[100 * owner], bootstrap.get(owner, "first"));
        }
        return new String(bootstrap.secret(), ISO_8859_1);
    }

    private Future<String> rank(Joiner joiner, int rank, int size) {
        return start(() -> exchange(join(joiner, port, rank, size, KEY)));
    }

    private Socket call() throws IOException, InterruptedException {
        while (true) {
            try {
                return new Socket(LOOPBACK, port);
            } catch (ConnectException _) {
                Thread.sleep(10);
            }
        }
    }

    @Test
    void ranksStartInAnyOrderAndSessionsFollowEachOther() throws Exception {
        List<Future<List<String>>> ranks = new ArrayList<>();
        for (int rank : new int[] {2, 0, 3, 1}) {
            ranks.add(start(() -> {
                List<String> secrets = new ArrayList<>();
                while (secrets.size() < 10) {
                    secrets.add(exchange(join(PATIENT, port, rank, 4, KEY)));
                }
                return secrets;
            }));
            Thread.sleep(50);
        }
        List<String> secrets = await(ranks.getFirst());
        assertEquals(10, secrets.stream().distinct().count());
        for (Future<List<String>> rank : ranks) {
            assertEquals(secrets, await(rank));
        }
    }

    @Test
    void missingRanksAreNamedToAll() {
        List.of(rank(HASTY, 0, 4), rank(PATIENT, 2, 4))
                .forEach(rank -> assertFails(rank, "ranks 1, 3 of 4 have not joined within 2 s"));
    }

    @Test
    void aMissingLeaderIsNamed() {
        assertFails(rank(HASTY, 1, 2), "rank 0 has not answered at 127.0.0.1:" + port + " within 2 s");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRankThatIsClaimedTwiceIsNamed(int twice) throws Exception {
        Future<String> leader = rank(PATIENT, 0, 3);
        call().close();
        List.of(leader, rank(PATIENT, 1, 3), rank(new Joiner("1.0", "twin", PATIENT.timeout()), twice, 3))
                .forEach(rank -> assertFails(rank, "rank " + twice + " is claimed twice"));
    }

    @Test
    void anotherSizeIsNamed() {
        List.of(rank(PATIENT, 0, 2), rank(PATIENT, 1, 3))
                .forEach(rank -> assertFails(rank, "rank 1 on h has a size of 3 (JMPI_SIZE), but rank 0 on h has 2"));
    }

    @Test
    void anotherReleaseIsNamed() {
        List.of(rank(PATIENT, 0, 2), rank(new Joiner("2.0", "new", PATIENT.timeout()), 1, 2))
                .forEach(rank -> assertFails(rank, "rank 1 on new runs jmpi 2.0, but rank 0 on h runs 1.0"));
    }

    @Test
    void anotherKeyIsNamedOnBothSides() {
        Future<String> leader = rank(HASTY, 0, 2);
        Future<GuestBootstrap> stranger = start(() -> join(PATIENT, port, 1, 2, "other"));
        assertFails(leader, "claimed rank 1 had another key");
        assertFails(stranger, "has another key");
    }

    @Test
    void aPortThatIsTakenIsNamed() throws IOException {
        try (var _ = new ServerSocket(port, 1, LOOPBACK)) {
            assertFails(rank(PATIENT, 0, 2), "cannot listen at 127.0.0.1:" + port);
        }
    }

    @Test
    void aRankThatEndsBeforeAllHaveComeFreesItsPlace() throws Exception {
        Future<String> leader = rank(PATIENT, 0, 3);
        call().close();
        assertFails(rank(new Joiner("1.0", "h", Duration.ofMillis(500)), 1, 3), "has not seen all ranks");
        List<Future<String>> followers = List.of(rank(PATIENT, 1, 3), rank(PATIENT, 2, 3));
        assertEquals(await(leader), await(followers.getFirst()));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRankThatEndsWhileTheJobStartsIsNamed(int gone) throws Exception {
        List<Future<String>> others = List.of(rank(PATIENT, 1 - gone, 3), rank(PATIENT, 2, 3));
        join(PATIENT, port, gone, 3, KEY).endStart(null);
        others.forEach(rank -> assertFails(rank, "has gone while the job was starting"));
    }

    @Test
    void strangersHarmNothing() throws Exception {
        Future<String> leader = rank(PATIENT, 0, 2);
        Random random = new Random(1);
        List<Socket> strangers = new ArrayList<>();
        try {
            while (strangers.size() < 3 * Leader.SPARE_CALLERS) {
                strangers.add(call());
                byte[] noise = new byte[random.nextInt(3) * random.nextInt(40)];
                random.nextBytes(noise);
                strangers
                        .getLast()
                        .getOutputStream()
                        .write(random.nextBoolean() ? noise : Messages.pack(List.of(noise)));
            }
            assertFails(
                    start(() -> join(new Joiner("2.0", "x", PATIENT.timeout()), port, 1, 9, "other")), "another key");
            assertEquals(await(rank(PATIENT, 1, 2)), await(leader));
        } finally {
            for (Socket stranger : strangers) {
                stranger.close();
            }
        }
    }

    /** A relay resets each connection after more bytes than the last, so that every message is cut once. */
    @Test
    void resetsAreMadeUpForAndNoSecretIsSent() throws Exception {
        Future<String> leader = rank(PATIENT, 0, 2);
        List<String> seen = new ArrayList<>();
        AtomicInteger connections = new AtomicInteger();
        try (ServerSocket relay = new ServerSocket(0, 1, LOOPBACK)) {
            var _ = start(() -> {
                while (true) {
                    pass(relay.accept(), call(), 100 + 30 * connections.incrementAndGet(), seen);
                }
            });
            String secret = await(start(() -> exchange(join(PATIENT, relay.getLocalPort(), 1, 2, KEY))));
            assertEquals(secret, await(leader));
            assertNotEquals(KEY, secret);
            synchronized (seen) {
                String all = String.join("", seen);
                assertTrue(all.contains("second") && connections.get() > 10, connections::toString);
                assertFalse(all.contains(KEY) || all.contains(secret.substring(0, 8)));
            }
        }
    }

    private static void pass(Socket one, Socket other, int bytes, List<String> seen)
            throws IOException, InterruptedException {
        try (one;
                other) {
            one.setSoLinger(true, 0);
            other.setSoLinger(true, 0);
            for (int left = bytes, idle = 0; left > 0 && idle < 1000; idle++) {
                for (Socket from : List.of(one, other)) {
                    byte[] piece = from.getInputStream()
                            .readNBytes(Math.min(left, from.getInputStream().available()));
                    synchronized (seen) {
                        seen.add(new String(piece, ISO_8859_1));
                    }
                    (from.equals(one) ? other : one).getOutputStream().write(piece);
                    left -= piece.length;
                }
                Thread.sleep(1);
            }
        }
    }
}
