package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class BootstrapsTest {
    @TempDir
    Path folder;

    private final CountDownLatch inBarrier = new CountDownLatch(1);
    private Future<String> lastCommand;

    @Test
    void withoutALauncherThereIsOneRank() {
        Bootstrap alone = connect(Map.of());
        alone.put("card", new byte[] {7});
        alone.fence();
        assertArrayEquals(new byte[] {7}, alone.get(0, "card"));
        assertEquals(1, alone.size());
        assertFalse(alone.launched());
    }

    @Test
    void aBrokenEnvironmentIsNamed() {
        assertRefused(Map.of("PMI_FD", "5", "PMI_RANK", "first"), "PMI_RANK");
        assertRefused(Map.of("PMI_PORT", "nonsense", "PMI_ID", "0"), "host:port");
        assertRefused(Map.of("JMPIEXEC_PMI_SOCKET", folder + "/absent", "PMI_ID", "0"), "absent");
    }

    @Test
    void severalTasksWithoutPmiAreRefused() {
        assertRefused(Map.of("SLURM_STEP_NUM_TASKS", "4"), "--mpi=pmi2");
        assertRefused(Map.of("OMPI_COMM_WORLD_SIZE", "2"), "PMIX_");
        assertRefused(Map.of("PMI_SIZE", "2", "PMI_RANK", "0"), "PMI_FD");
    }

    @Test
    void valuesOfAnyLengthSurviveWhileTheThreadIsInterrupted() throws Exception {
        Map<String, String> environment = serve();
        Thread.currentThread().interrupt();
        Bootstrap client = Bootstraps.connect(environment);
        assertEquals(List.of(2, 3), List.of(client.rank(), client.size()));
        for (int length = 0; length < 1500; length++) {
            byte[] value = new byte[length];
            new Random(length).nextBytes(value);
            client.put("v" + length, value);
            assertArrayEquals(value, client.get(2, "v" + length));
        }
        assertTrue(assertThrows(MpiException.class, () -> client.get(0, "absent"))
                .getMessage()
                .contains("absent"));
        client.finish();
        assertTrue(Thread.interrupted());
        assertEquals("cmd=finalize", lastCommand.get());
    }

    @Test
    void anAbortOvertakesAFence() throws Exception {
        Bootstrap client = Bootstraps.connect(serve());
        Future<?> fence = fenceInBackground(client);
        inBarrier.await();
        client.abort(7);
        assertEquals("cmd=abort exitcode=7", lastCommand.get());
        assertAborted(fence);
    }

    @Test
    void anAbortAmongThreadsBreaksPresentAndLaterFences() throws Exception {
        List<Bootstrap> ranks = Bootstraps.forThreads(2);
        Future<?> passed = fenceInBackground(ranks.get(0));
        ranks.get(1).fence();
        passed.get();

        Future<?> waiting = fenceInBackground(ranks.get(0));
        ranks.get(1).abort(3);
        assertAborted(waiting);
        assertAborted(fenceInBackground(ranks.get(1)));
    }

    private Map<String, String> serve() throws IOException {
        Path socket = folder.resolve("pmi");
        ServerSocketChannel server =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        lastCommand = inBackground(() -> {
            try (server;
                    SocketChannel channel = server.accept()) {
                return answer(channel);
            }
        });
        return Map.of("JMPIEXEC_PMI_SOCKET", socket.toString(), "PMI_ID", "2");
    }

    /** Reads once for each command, as Slurm does, and words its replies loosely. Its barrier never ends. */
    private String answer(SocketChannel channel) throws IOException {
        Map<String, String> store = new HashMap<>();
        while (true) {
            ByteBuffer buffer = ByteBuffer.allocate(1023);
            channel.read(buffer);
            String line = new String(buffer.array(), 0, buffer.position(), UTF_8);
            assertTrue(line.endsWith("\n"), line);
            String[] words = line.strip().split(" ", -1);
            String reply = switch (words[0]) {
                case "cmd=initack" -> "cmd=initack\ncmd=set size=3\ncmd=set rank=2\ncmd=set debug=0\n";
                case "cmd=init" -> "cmd=response_to_init pmi_subversion=2 pmi_version=1 rc=0\n";
                case "cmd=get_maxes" -> "rc=0  vallen_max=1024 cmd=maxes keylen_max=64\r\n";
                case "cmd=get_my_kvsname" -> "cmd=my_kvsname kvsname=" + "k".repeat(255) + "\n";
                case "cmd=put" -> "cmd=put_result rc=" + (store.put(words[2], words[3]) == null ? 0 : 1) + "\n";
                case "cmd=get" -> "cmd=get_result " + store.getOrDefault(words[2], "rc=-1 value=unknown") + " msg=x\n";
                case "cmd=finalize" -> "cmd=finalize_ack\n";
                default -> "";
            };
            channel.write(ByteBuffer.wrap(reply.getBytes(UTF_8)));
            if (words[0].equals("cmd=barrier_in")) {
                inBarrier.countDown();
            } else if (words[0].equals("cmd=finalize") || words[0].equals("cmd=abort")) {
                return line.strip();
            }
        }
    }

    private static Future<?> fenceInBackground(Bootstrap bootstrap) {
        return inBackground(() -> {
            bootstrap.fence();
            return true;
        });
    }

    private static <T> Future<T> inBackground(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private static void assertAborted(Future<?> fence) {
        Throwable cause = assertThrows(ExecutionException.class, fence::get).getCause();
        assertEquals(
                ErrorClass.PROC_ABORTED,
                assertInstanceOf(MpiException.class, cause).errorClass());
    }

    private static Bootstrap connect(Map<String, String> environment) {
        Bootstrap launcher = Bootstraps.connect(environment);
        return launcher != null ? launcher : Bootstraps.alone(environment, new Settings(Map.of(), environment));
    }

    private static void assertRefused(Map<String, String> environment, String mention) {
        String message =
                assertThrows(MpiException.class, () -> connect(environment)).getMessage();
        assertTrue(message.contains(mention), message);
    }
}
