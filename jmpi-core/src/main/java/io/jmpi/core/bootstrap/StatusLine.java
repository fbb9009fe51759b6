package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HexFormat;
import java.util.StringJoiner;

/**
 * A rank's end of jmpiexec's extension of PMI: the commands {@code jmpi_watch}, {@code jmpi_text} and {@code jmpi_state}. No
 * call waits for a reply, and all ignore a launcher that is gone.
 */
public final class StatusLine {
    private static final int PIECE_BYTES = 1024;

    private final PmiConnection connection;

    StatusLine(PmiConnection connection) {
        this.connection = connection;
    }

    /** Says whether the rank is stalled. The launcher asks no question before the first call. */
    public void tell(boolean stalled) {
        send("jmpi_watch stalled=" + stalled);
    }

    /** Whether the launcher has asked for the rank's state since the last call. */
    public boolean isAsked() {
        return connection.takeQuestion();
    }

    /** Whether {@link #isAsked} has found that the launcher has died. */
    public boolean isCut() {
        return connection.closedByLauncher;
    }

    public void answer(RankState state) {
        byte[] text = state.text().getBytes(UTF_8);
        for (int start = 0; start < text.length; start += PIECE_BYTES) {
            send("jmpi_text hex=" + HexFormat.of().formatHex(text, start, Math.min(text.length, start + PIECE_BYTES)));
        }
        StringJoiner awaited = new StringJoiner(",");
        for (int rank : state.awaited()) {
            awaited.add(Integer.toString(rank));
        }
        send("jmpi_state stalled=" + state.stalled() + " activity=" + state.activity() + " balance="
                + state.frameBalance() + " checked=" + state.checked() + " threads=" + state.hasOtherThreads()
                + " unbuffered=" + state.unbuffered() + " awaited=" + awaited);
    }

    private void send(String command) {
        try {
            connection.send(command);
        } catch (IOException _) {
            // Nobody is left to read it.
        }
    }
}
