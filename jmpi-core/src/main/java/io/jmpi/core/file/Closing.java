package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.window.Unwinding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * Closes a file. The collective part runs in the background, so that a rank whose exception is unwinding can stop
 * waiting for peers that will never come.
 */
final class Closing {
    private static final String CLOSE = "close";
    private static final int PATIENCE_SECONDS = 5;

    private final FileState file;
    private final Team team;
    private final CompletableFuture<Boolean> peersCame = new CompletableFuture<>();

    Closing(FileState file) {
        this.file = file;
        team = file.team;
    }

    void run(boolean waitsForEver) {
        file.independents.drain();
        file.independents.close();
        CompletableFuture<Void> finished = file.collectives.submit(this::finish);
        file.collectives.close();
        if (!waitsForEver
                && !peersCame
                        .completeOnTimeout(false, PATIENCE_SECONDS, TimeUnit.SECONDS)
                        .join()
                && Unwinding.isPossible()) {
            leaveEarly();
            return;
        }
        try {
            finished.join();
        } catch (CompletionException e) {
            Throwable cause = e.getCause() == null ? e : e.getCause();
            // A peer that stopped waiting may have finished since, which does this rank's data no harm.
            if (waitsForEver || Faults.classOf(cause) != ErrorClass.PROC_ABORTED) {
                if (cause instanceof MpiException failure) {
                    throw failure;
                }
                throw file.faults.error(CLOSE, cause);
            }
        }
    }

    private void leaveEarly() {
        System.err.println("jmpi: rank " + file.faults.rank() + " has closed " + file.faults.path()
                + ", which other ranks still had open after " + PATIENCE_SECONDS
                + " s, since an exception may be unwinding. free() always waits.");
        try {
            file.storage.sync();
        } catch (IOException e) {
            throw file.faults.error(CLOSE, e);
        }
    }

    private void finish() {
        try {
            team.meet(CLOSE);
            peersCame.complete(true);
            team.attempt(file.storage::close);
            team.meet(CLOSE);
            if (file.mode.has(StandardOpenOption.DELETE_ON_CLOSE)) {
                team.delegate(CLOSE, this::delete);
            }
        } catch (MpiException e) {
            peersCame.complete(true);
            finishAlone();
            // The window would wait in vain for a peer that has finished. It goes with the session.
            if (e.errorClass() != ErrorClass.PROC_ABORTED) {
                release();
            }
            throw e;
        }
        release();
    }

    private void finishAlone() {
        try {
            file.storage.close();
            if (file.mode.has(StandardOpenOption.DELETE_ON_CLOSE)) {
                delete();
            }
        } catch (IOException e) {
            throw file.faults.error(CLOSE, e);
        }
    }

    private void delete() throws IOException {
        Files.deleteIfExists(file.faults.path());
    }

    private void release() {
        file.shared.close();
        team.comm.close();
    }
}
