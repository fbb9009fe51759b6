package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.operation.BackgroundWork;
import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.protocol.MessageStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

/**
 * Closes a file. The collective part runs in the background, behind the rank's non-blocking calls, and goes on there if
 * the caller must stop waiting because a peer waits for it.
 */
final class FileClosing {
    private static final String CLOSE = "close";

    private final FileState file;
    private final Team team;
    private final Context context;

    FileClosing(FileState file) {
        this.file = file;
        team = file.team;
        context = file.context;
    }

    void run() {
        file.independents.drain();
        file.independents.close();
        OperationRequest closing;
        try {
            closing = file.collectives.start(CLOSE, false, this::finish);
        } catch (MpiException jobHasEnded) {
            throw Faults.after(jobHasEnded, this::finishAlone);
        } finally {
            file.collectives.close();
        }
        try {
            Closing.await(context, file.faults.path().toString(), closing.operation());
        } catch (MpiException e) {
            throw Faults.after(e, file.storage::sync);
        }
        closing.await();
    }

    private Status finish() {
        try (Phase _ = context.gateway.asOneCall("ParallelFile.close, in the background")) {
            context.markClosing();
            try {
                team.attempt(() -> BackgroundWork.settleWrites(context.home, context));
                team.meet(CLOSE);
                team.attempt(this::closeStorage);
                team.meet(CLOSE);
                if (file.mode.has(StandardOpenOption.DELETE_ON_CLOSE)) {
                    team.delegate(CLOSE, this::delete);
                }
            } catch (MpiException e) {
                Faults.after(e, this::finishAlone);
                // The window would wait in vain for a peer that has finished. It goes with the session.
                throw e.errorClass() == ErrorClass.PROC_ABORTED ? e : Faults.after(e, this::release);
            }
            release();
            return MessageStatus.EMPTY;
        }
    }

    private void finishAlone() throws IOException {
        closeStorage();
        if (file.mode.has(StandardOpenOption.DELETE_ON_CLOSE)) {
            delete();
        }
    }

    private void closeStorage() throws IOException {
        context.home.holdings.remove(file.storage);
        file.storage.close();
    }

    private void delete() throws IOException {
        Files.deleteIfExists(file.faults.path());
    }

    private void release() {
        file.shared.close();
        team.comm.close();
    }
}
