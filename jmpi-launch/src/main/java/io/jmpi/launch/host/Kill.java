package io.jmpi.launch.host;

import io.jmpi.launch.RankSignal;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Sends the signals that the JDK cannot, through the {@code kill} that every shell has. The shell is out of reach of a Ctrl-Z. */
public final class Kill {
    private Kill() {}

    /** Asks at the last moment, when the shell is ready, since a SIGCONT that comes before the stop does not undo it. */
    public static void stopThisProcessUnless(BooleanSupplier continued) {
        try {
            Process shell = Reaper.shell("echo; read -r go && kill -s STOP $PPID", List.of())
                    .redirectOutput(Redirect.PIPE)
                    .redirectError(Redirect.DISCARD)
                    .start();
            try (InputStream ready = shell.getInputStream();
                    OutputStream go = shell.getOutputStream()) {
                if (ready.read() >= 0 && !continued.getAsBoolean()) {
                    go.write('\n');
                }
            }
            shell.waitFor();
        } catch (IOException e) {
            System.err.println("jmpiexec: cannot suspend itself: " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns once they have been sent. */
    public static void send(RankSignal signal, Collection<ProcessHandle> processes) {
        List<String> ids = processes.stream()
                .filter(ProcessHandle::isAlive)
                .map(process -> Long.toString(process.pid()))
                .toList();
        if (ids.isEmpty()) {
            return;
        }
        List<String> arguments = new ArrayList<>(List.of(signal.name()));
        arguments.addAll(ids);
        try {
            Reaper.shell("kill -s \"$@\"", arguments)
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException e) {
            System.err.println("jmpiexec: cannot pass on SIG" + signal + ": " + e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
