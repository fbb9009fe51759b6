package io.jmpi.launch.host;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A shell that removes a job's published names when its input ends. A {@link Reaper} lasts only as long as one world. */
public final class NameReaper implements AutoCloseable {
    private static final String SCRIPT =
            "trap '' HUP INT TERM PIPE USR1 USR2; read -r line; rm -f -- \"$1/jmpi-$2-name-\"*";

    private final Process shell;

    public NameReaper(String folder, String owner) throws IOException {
        shell = Reaper.shell(SCRIPT, List.of(folder, owner))
                .redirectError(Redirect.DISCARD)
                .start();
    }

    @Override
    public void close() {
        try {
            shell.getOutputStream().close();
            shell.waitFor(1, TimeUnit.SECONDS);
        } catch (IOException e) {
            // It has been killed.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
