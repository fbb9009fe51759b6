package io.jmpi.fabric.port;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import io.jmpi.fabric.NetworkProvider;
import io.jmpi.fabric.join.Joiner;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PortTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final FabricProvider provider = new NetworkProvider();
    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final List<AutoCloseable> opened = new CopyOnWriteArrayList<>();
    private final Random random = new Random(1);
    private final long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(30);
    private Settings settings = Settings.ofProcess(Map.of());

    @AfterEach
    void closingEndsAllThreads() throws Exception {
        for (AutoCloseable each : opened) {
            each.close();
        }
        threads.close();
        assertEquals(
                List.of(),
                Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> thread.getName().startsWith("jmpi-port"))
                        .toList());
    }

    /** The waits defer interrupts, so a time-out alone would not end them. */
    private void inTime() {
        assertTrue(System.nanoTime() - deadline < 0, "it never came");
    }

    private <T extends AutoCloseable> T kept(T resource) {
        opened.add(resource);
        return resource;
    }

    private Port open() {
        return kept(provider.openPort(settings, false));
    }

    private PortLine accept(Port port) {
        return kept(port.accept(this::inTime));
    }

    private Future<PortLine> call(String name) {
        return threads.submit(() -> kept(provider.callPort(name, settings, this::inTime)));
    }

    /** Returns once the caller has waited for some checks, and so is in the queue. */
    private Future<PortLine> queue(Port port, AtomicBoolean givesUp) throws InterruptedException {
        CountDownLatch checks = new CountDownLatch(6);
        Future<PortLine> call = threads.submit(() -> kept(provider.callPort(port.name(), settings, () -> {
            inTime();
            checks.countDown();
            if (givesUp.get()) {
                throw new IllegalStateException("given up");
            }
        })));
        checks.await();
        return call;
    }

    private void swapBetween(PortLine one, PortLine other, int bytes, int otherBytes) throws Exception {
        byte[] its = new byte[bytes];
        byte[] others = new byte[otherBytes];
        random.nextBytes(its);
        random.nextBytes(others);
        Future<byte[]> got = threads.submit(() -> one.swap(its, this::inTime));
        assertArrayEquals(its, other.swap(others, this::inTime));
        assertArrayEquals(others, got.get());
    }

    private void failureOf(Future<?> future, String... words) {
        MpiException failure = assertInstanceOf(
                MpiException.class,
                assertThrows(ExecutionException.class, future::get).getCause());
        assertEquals(ErrorClass.PORT, failure.errorClass());
        for (String word : words) {
            assertTrue(failure.getMessage().contains(word), failure::getMessage);
        }
        assertFalse(failure.getMessage().matches("(?s).*[0-9a-f]{16}.*"), "it holds a secret");
    }

    private Future<?> run(Callable<?> task) {
        return threads.submit(task);
    }

    @Test
    void bothEndsSwapAnyLengthAgainAndAgainAfterThePortIsClosed() throws Exception {
        Port port = open();
        assertTrue(port.name().matches("[!-~]{1,999}")
                && PortName.parse(port.name()).isLoopback());
        Future<PortLine> call = call(" " + port.name() + "\n\0\0");
        PortLine server = accept(port);
        port.close();
        swapBetween(server, call.get(), 0, 0);
        swapBetween(server, call.get(), PortLine.MOST_BYTES, PortLine.MOST_BYTES);
        for (int i = 0; i < 50; i++) {
            swapBetween(server, call.get(), random.nextInt(1 << random.nextInt(20)), random.nextInt(100));
        }
        failureOf(run(() -> server.swap(new byte[PortLine.MOST_BYTES + 1], this::inTime)), "at most");
    }

    @Test
    void closingRightAfterASwapTakesNothingFromTheOtherEnd() throws Exception {
        Port port = open();
        for (int i = 0; i < 20; i++) {
            Future<PortLine> call = call(port.name());
            Future<?> server = run(() -> {
                try (PortLine line = port.accept(this::inTime)) {
                    return line.swap(new byte[1 << 20], this::inTime);
                }
            });
            try (PortLine line = call.get()) {
                assertEquals(1 << 20, line.swap(new byte[1], this::inTime).length);
            }
            assertArrayEquals(new byte[1], (byte[]) server.get());
        }
    }

    @Test
    void callersAreAcceptedInOrderButForThoseThatHaveGone() throws Exception {
        Port port = open();
        AtomicBoolean givesUp = new AtomicBoolean();
        Future<PortLine> gone = queue(port, givesUp);
        Future<PortLine> first = queue(port, new AtomicBoolean());
        Future<PortLine> second = queue(port, new AtomicBoolean());
        givesUp.set(true);
        assertInstanceOf(
                IllegalStateException.class,
                assertThrows(ExecutionException.class, gone::get).getCause());
        swapBetween(accept(port), first.get(), 1, 2);
        assertFalse(second.isDone());
        swapBetween(accept(port), second.get(), 3, 4);
    }

    @Test
    void moreCallersAtOnceThanThereIsRoomForStrangersAllGetThrough() throws Exception {
        Port port = open();
        List<Future<?>> calls = new ArrayList<>();
        for (int i = 0; i < ListeningPort.MOST_UNPROVED + 22; i++) {
            calls.add(call(port.name()));
        }
        for (int i = 0; i < calls.size(); i++) {
            port.accept(this::inTime).close();
        }
        for (Future<?> call : calls) {
            assertInstanceOf(PortLine.class, call.get());
        }
    }

    @Test
    void waitsOutlastThePeerTimeoutWhileTheOtherEndLives() throws Exception {
        settings = Settings.ofProcess(Map.of("jmpi.peer-timeout", "1"));
        Port port = open();
        Future<PortLine> early = call(port.name());
        PortLine server = accept(port);
        Future<?> swap = run(() -> early.get().swap(new byte[1], this::inTime));
        Future<PortLine> queued = call(port.name());
        Thread.sleep(1500);
        assertEquals(1, server.swap(new byte[2], this::inTime).length);
        assertArrayEquals(new byte[2], (byte[]) swap.get());
        swapBetween(accept(port), queued.get(), 1, 1);
    }

    /** A relay stops passing bytes on, and closes nothing. */
    @Test
    void aHostThatFallsSilentFailsBothEndsAndACallThatItNeverAnswers() throws Exception {
        settings = Settings.ofProcess(Map.of("jmpi.peer-timeout", "1"));
        Port port = open();
        int number = PortName.parse(port.name()).port;
        ServerSocket relay = kept(new ServerSocket(0, 5, LOOPBACK));
        String relayed = port.name().replace("/" + number + "/", "/" + relay.getLocalPort() + "/");
        Future<PortLine> call = call(relayed);
        Socket in = kept(relay.accept());
        Socket out = kept(new Socket(LOOPBACK, number));
        AtomicBoolean cut = new AtomicBoolean();
        var _ = run(() -> pass(in, out, cut));
        var _ = run(() -> pass(out, in, cut));
        PortLine server = accept(port);
        PortLine client = call.get();
        cut.set(true);
        List<Future<?>> waits = List.of(
                run(() -> server.swap(new byte[1], this::inTime)),
                run(() -> client.swap(new byte[1], this::inTime)),
                call(relayed));
        waits.forEach(wait -> failureOf(wait, "no answer for 1 s", "jmpi.peer-timeout"));
    }

    private static int pass(Socket from, Socket to, AtomicBoolean cut) throws IOException {
        byte[] bytes = new byte[1024];
        int read;
        while ((read = from.getInputStream().read(bytes)) > 0 && !cut.get()) {
            to.getOutputStream().write(bytes, 0, read);
        }
        return read;
    }

    @Test
    void closingFailsWhoeverWaits() throws Exception {
        Port idle = open();
        Future<?> accept = run(() -> accept(idle));
        Port port = open();
        Future<PortLine> call = call(port.name());
        PortLine server = accept(port);
        Future<?> swap = run(() -> call.get().swap(new byte[1], this::inTime));
        Future<PortLine> queued = queue(port, new AtomicBoolean());
        idle.close();
        port.close();
        server.close();
        failureOf(accept, "is closed");
        failureOf(queued, "it was closed");
        failureOf(swap, "it has given up");
        failureOf(call(port.name()), "cannot reach", "must set jmpi.fabric.interface");
    }

    @Test
    void strangersAreBoundedAndKeepNoCallerOut() throws Exception {
        Port port = open();
        List<Socket> silent = new ArrayList<>();
        for (int i = 0; i < 2 * ListeningPort.MOST_UNPROVED; i++) {
            Socket stranger = kept(new Socket(LOOPBACK, PortName.parse(port.name()).port));
            byte[] noise = new byte[i % 4 == 1 ? random.nextInt(100) : 0];
            random.nextBytes(noise);
            stranger.getOutputStream().write(noise);
            if (noise.length == 0) {
                silent.add(stranger);
            }
        }
        String name = port.name();
        failureOf(call(name.substring(0, name.length() - 1) + (name.endsWith("0") ? "1" : "0")), "name was changed");
        Future<PortLine> call = call(name);
        swapBetween(accept(port), call.get(), 5, 6);
        silent.getFirst().setSoTimeout(5000);
        assertEquals(-1, silent.getFirst().getInputStream().read());
    }

    @Test
    void theAddressThatAnswersIsUsedAndQueuesTheCallerOnce() throws Exception {
        Port port = open();
        String own = LOOPBACK.getHostAddress();
        Future<PortLine> call = call(port.name().replace(own, "127.0.0.2," + own + "," + own));
        swapBetween(accept(port), call.get(), 1, 1);
        CountDownLatch checks = new CountDownLatch(5);
        assertThrows(
                CancellationException.class,
                () -> port.accept(() -> {
                    checks.countDown();
                    if (checks.getCount() == 0) {
                        throw new CancellationException();
                    }
                }));
    }

    @Test
    void anotherReleaseIsNamedAndLeavesThePortUsable() throws Exception {
        Port port = open();
        PortTerms old = new PortTerms("0.0.1-old", Duration.ofSeconds(9), Duration.ofSeconds(9));
        failureOf(run(() -> PortCall.make(old, port.name(), this::inTime)), "0.0.1-old", Joiner.thisRelease());
        Future<PortLine> call = call(port.name());
        swapBetween(accept(port), call.get(), 1, 1);
    }

    @Test
    void interruptsAreDeferred() throws Exception {
        Port port = open();
        Future<?> caller = run(() -> {
            Thread.currentThread().interrupt();
            try (PortLine line = provider.callPort(port.name(), settings, this::inTime)) {
                line.swap(new byte[1], this::inTime);
            }
            return Thread.interrupted();
        });
        Thread.currentThread().interrupt();
        int length = accept(port).swap(new byte[0], this::inTime).length;
        assertEquals(List.of(1, true, true), List.of(length, Thread.interrupted(), caller.get()));
    }

    @Test
    void aNameThatIsCutOrChangedIsRefused() {
        String name = open().name();
        for (int length = 0; length < name.length(); length++) {
            failureOf(call(name.substring(0, length)), "not the name of a port");
        }
        failureOf(call(name.replace(LOOPBACK.getHostAddress(), "localhost")), "not the name of a port");
    }

    @Test
    void theLongestNameFits() {
        InetAddress host = InetAddress.ofLiteral("fd00:1111:2222:3333:4444:5555:6666:7777%1");
        String name = PortName.fresh(Collections.nCopies(16, host), 65_535).text();
        assertTrue(name.matches("[!-~]{1,999}") && !name.contains("%"), name);
        assertEquals(name, PortName.parse(name).text());
    }

    @Test
    void theNamedInterfaceAndPortsAreKept() throws Exception {
        Port first = open();
        int number = PortName.parse(first.name()).port;
        settings = Settings.ofProcess(Map.of("jmpi.fabric.interface", "lo", "jmpi.tcp.ports", "" + number));
        failureOf(run(() -> provider.openPort(settings, true)), "jmpi.tcp.ports", "widen");
        first.close();
        Port second = kept(provider.openPort(settings, true));
        assertEquals(number, PortName.parse(second.name()).port);
        failureOf(call(first.name()), "another port listens there");
    }
}
