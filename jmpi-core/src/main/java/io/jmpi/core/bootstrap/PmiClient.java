package io.jmpi.core.bootstrap;

import static io.jmpi.core.bootstrap.PmiConnection.field;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.IOException;
import java.net.SocketAddress;
import java.util.BitSet;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * A client of PMI-1, which jmpiexec, Hydra and Slurm serve. A value is stored as hex digits and a closing full stop, cut
 * into pieces that fit a line, under the keys {@code name-rank-0}, {@code name-rank-1} and so on.
 */
final class PmiClient implements Bootstrap {
    private static final int HANDSHAKE_SETTINGS = 3;

    private static final long OUTPUT_MILLIS = 250;
    private static final int LONGEST_KEY = 64;
    private static final char END_OF_VALUE = '.';

    private final PmiConnection connection;
    private final @Nullable Address jmpiexec;
    private final int rank;
    private final int size;
    private final String store;
    private final int pieceLength;
    private volatile boolean finished;
    private volatile String deadDigits = "";
    private volatile @Nullable JobControl control;

    private record Address(SocketAddress socket, int id) {}

    private PmiClient(PmiConnection connection, int rank, int size, @Nullable Address jmpiexec) throws IOException {
        if (rank < 0 || rank >= size) {
            throw new IOException("the launcher gave this process rank " + rank + " of " + size);
        }
        this.connection = connection;
        this.jmpiexec = jmpiexec;
        this.rank = rank;
        this.size = size;
        connection.request("init pmi_version=1 pmi_subversion=1", "response_to_init");
        int longestValue = number(connection.request("get_maxes", "maxes"), "vallen_max", PmiConnection.LINE_BYTES);
        store = field(connection.request("get_my_kvsname", "my_kvsname"), "kvsname");
        int room = PmiConnection.LINE_BYTES - "cmd=put kvsname= key= value=\n".length() - store.length() - LONGEST_KEY;
        pieceLength = Math.min(longestValue, room) - 1;
        if (pieceLength <= 0) {
            throw new IOException("the launcher's limits leave no room for a value");
        }
    }

    /** Starts on a link that the launcher made for this rank. */
    static Bootstrap open(Link link, int rank, int size) throws IOException {
        return new PmiClient(new PmiConnection(link), rank, size, null);
    }

    /**
     * Starts on a link to an address that all ranks share, with Hydra's handshake to learn the rank and size. Null if
     * jmpiexec answers that another process is that rank.
     */
    static @Nullable Bootstrap identify(SocketAddress socket, int id, boolean isJmpiexec) throws IOException {
        PmiConnection connection = new PmiConnection(SocketLink.connect(socket));
        if (field(connection.request("initack pmiid=" + id, "initack"), "jmpi_taken")
                .equals("true")) {
            connection.close();
            return null;
        }
        int rank = -1;
        int size = -1;
        for (int i = 0; i < HANDSHAKE_SETTINGS; i++) {
            String setting = connection.receive("set");
            rank = number(setting, "rank", rank);
            size = number(setting, "size", size);
        }
        return new PmiClient(connection, rank, size, isJmpiexec ? new Address(socket, id) : null);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public void put(String name, byte[] value) {
        String text = HexFormat.of().formatHex(value) + END_OF_VALUE;
        for (int piece = 0, start = 0; start < text.length(); piece++, start += pieceLength) {
            String part = text.substring(start, Math.min(text.length(), start + pieceLength));
            request("put " + address(name, rank, piece) + " value=" + part, "put_result", "publish " + name);
        }
    }

    @Override
    public void fence() {
        deadDigits = field(request("barrier_in", "barrier_out", "wait for the other ranks"), "jmpi_dead");
    }

    @Override
    public BitSet dead() {
        return BitSet.valueOf(HexFormat.of().parseHex(deadDigits));
    }

    @Override
    public byte[] get(int owner, String name) {
        String purpose = "read " + name + " of rank " + owner;
        StringBuilder text = new StringBuilder();
        try {
            for (int piece = 0; text.isEmpty() || text.charAt(text.length() - 1) != END_OF_VALUE; piece++) {
                String part = field(request("get " + address(name, owner, piece), "get_result", purpose), "value");
                if (part.isEmpty()) {
                    throw new IOException("the launcher returned no value");
                }
                text.append(part);
            }
            return HexFormat.of().parseHex(text, 0, text.length() - 1);
        } catch (IOException | IllegalArgumentException e) {
            throw failure(purpose, e);
        }
    }

    @Override
    public void finish() {
        try {
            finished = true;
            JobControl used = control;
            if (used != null) {
                used.close();
            }
            connection.request("finalize", "finalize_ack");
            connection.close();
        } catch (IOException e) {
            throw failure("leave the job", e);
        }
    }

    @Override
    public void abort(int exitCode) {
        if (jmpiexec == null) {
            letOutputPass();
        }
        try {
            connection.send("abort exitcode=" + exitCode);
        } catch (IOException _) {
            // The launcher is gone or has been left; the caller's exit code is all that remains to say.
        }
    }

    /** Hydra may act on an abort before it has read the output that gives the cause, and then drops that. */
    private static void letOutputPass() {
        try {
            Thread.interrupted();
            Thread.sleep(OUTPUT_MILLIS);
        } catch (InterruptedException _) {
            // The process is about to end.
        }
    }

    @Override
    public void awaitTurnToFail() {
        if (jmpiexec == null) {
            return;
        }
        try {
            PmiConnection line = connection;
            if (finished) {
                line = new PmiConnection(SocketLink.connect(jmpiexec.socket()));
                line.request("initack pmiid=" + jmpiexec.id(), "initack");
                for (int i = 0; i < HANDSHAKE_SETTINGS; i++) {
                    line.receive("set");
                }
            }
            line.request("jmpi_bystander", "jmpi_turn");
        } catch (IOException _) {
            // Without a launcher, no other rank's report will end this one.
        }
    }

    @Override
    public @Nullable StatusLine statusLine() {
        return jmpiexec != null ? new StatusLine(connection) : null;
    }

    @Override
    public synchronized @Nullable JobControl control() {
        if (control == null && jmpiexec != null) {
            control = new JobControl(connection, jmpiexec.socket(), jmpiexec.id(), store.substring("jmpi_".length()));
        }
        return control;
    }

    private String address(String name, int owner, int piece) {
        return "kvsname=" + store + " key=" + name + "-" + owner + "-" + piece;
    }

    private String request(String command, String replyName, String purpose) {
        try {
            return connection.request(command, replyName);
        } catch (IOException e) {
            throw failure(purpose, e);
        }
    }

    private MpiException failure(String purpose, Exception cause) {
        String reason = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        return new MpiException(ErrorClass.PROC_ABORTED, "rank " + rank + " cannot " + purpose + ": " + reason, cause);
    }

    private static int number(String line, String key, int ifAbsent) {
        String text = field(line, key);
        return text.isEmpty() ? ifAbsent : Integer.parseInt(text);
    }
}
