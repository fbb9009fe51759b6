package io.jmpi.tests.launch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The launcher's PMI server, seen by a client that shares no code with jmpi's. */
@Tag("process")
class PmiTest {
    @Test
    void ranksExchangeValuesAndFinishAtDifferentTimes() {
        Outcome outcome = Job.of(Client.class, 3).args("exchange").run();
        assertEquals("exchanged\n".repeat(3), outcome.assertSuccess().stdout());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cmd=abort exitcode=7   | 7 | rank 1 aborted the job with code 7
            exitcode=256 cmd=abort | 1 | rank 1 aborted the job with code 256
            cmd=abort exitcode=x   | 1 | has no number for exitcode
            cmd=dance              | 1 | rank 1 broke the PMI protocol: "cmd=dance"
            long-line              | 1 | longer than 4096 bytes
            no-finalize            | 1 | rank 1 exited without finalizing MPI
            no-init                | 1 | rank 1 exited without starting MPI, while rank 0 waits
            """)
    void jobEndsWhileRankZeroWaits(String action, int exitCode, String cause) {
        Outcome outcome = Job.of(Client.class, 2).args(action).run();
        assertEquals(exitCode, outcome.exitCode(), outcome::toString);
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
    }

    static final class Client {
        private final int rank = Integer.parseInt(System.getenv("PMI_RANK"));
        private final int size = Integer.parseInt(System.getenv("PMI_SIZE"));
        private SocketChannel channel;
        private BufferedReader replies;

        void main(String[] args) throws Exception {
            String action = args[0];
            if (rank == 1 && action.equals("no-init")) {
                return;
            }
            connect();
            if (action.equals("exchange")) {
                exchange();
            } else if (rank == 0 || !action.equals("no-finalize")) {
                // Rank 1 acts with a barrier outstanding, which rank 0 enters only to wait for a rank that is gone.
                if (rank == 1) {
                    send("cmd=barrier_in\n" + (action.equals("long-line") ? "x".repeat(5000) : action));
                } else if (action.equals("no-init")) {
                    send("cmd=barrier_in");
                }
                Thread.sleep(300_000);
            }
        }

        private void connect() throws IOException {
            channel = SocketChannel.open(UnixDomainSocketAddress.of(System.getenv("JMPIEXEC_PMI_SOCKET")));
            replies = new BufferedReader(Channels.newReader(channel, US_ASCII));
            assertEquals("cmd=initack", ask("cmd=initack pmiid=" + System.getenv("PMI_ID")));
            assertEquals("cmd=set size=" + size, replies.readLine());
            assertEquals("cmd=set rank=" + rank, replies.readLine());
            assertEquals("cmd=set debug=0", replies.readLine());
            assertTrue(ask("cmd=init pmi_version=1 pmi_subversion=1").endsWith("rc=0"));
        }

        private void exchange() throws Exception {
            assertTrue(ask("cmd=get_maxes").contains("vallen_max=1024"));
            assertTrue(ask("cmd=get_universe_size").contains("size=" + size));
            assertTrue(ask("cmd=get_appnum").contains("appnum=0"));
            String space = ask("cmd=get_my_kvsname").split(" ", -1)[1];
            int next = (rank + 1) % size;
            for (int round = 0; round < 20; round++) {
                ask("cmd=put " + space + " key=k" + round + "-" + rank + " value=v=" + rank);
                assertTrue(ask("cmd=barrier_in").startsWith("cmd=barrier_out"));
                assertTrue(
                        ask("cmd=get " + space + " key=k" + round + "-" + next).endsWith("value=v=" + next));
            }
            assertTrue(ask("cmd=get " + space + " key=absent").contains("rc=-1"));
            Thread.sleep(200L * rank);
            assertTrue(ask("cmd=finalize").startsWith("cmd=finalize_ack"));
            IO.println("exchanged");
        }

        private String ask(String request) throws IOException {
            send(request);
            return replies.readLine();
        }

        private void send(String line) throws IOException {
            channel.write(US_ASCII.encode(line + "\n"));
        }
    }
}
