package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.HexFormat;
import java.util.StringJoiner;

/** Writes the commands {@code jmpi_watch}, {@code jmpi_text} and {@code jmpi_state}, which only jmpiexec knows. */
final class PmiStatusLine implements StatusLine {
    private static final int PIECE_BYTES = 1024;

    private final PmiConnection connection;

    PmiStatusLine(PmiConnection connection) {
        this.connection = connection;
    }

    @Override
    public void tell(boolean stalled) {
        send("jmpi_watch stalled=" + stalled);
    }

    @Override
    public boolean isAsked() {
        return connection.takeQuestion();
    }

    @Override
    public boolean isCut() {
        return connection.closedByLauncher;
    }

    @Override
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
