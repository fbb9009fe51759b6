package io.jmpi.core.recovery;

import io.jmpi.ErrorClass;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Notes;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;

/** Tells the other ranks that this one fails the job, where there is no launcher to do so. Else they would survive it. */
final class AbortNotice {
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);
    private static final long NAP_NANOS = 200_000;

    private final Engine engine;
    private final Protocol protocol;
    private final BitSet heard = new BitSet();

    AbortNotice(Engine engine) {
        this.engine = engine;
        protocol = engine.protocol;
    }

    /** Under the lock, which it lets go of. It waits briefly for answers, since a failed rank's connections close next. */
    void give() {
        heard.set(protocol.rank);
        for (int rank = heard.nextClearBit(0); rank < protocol.worldSize; rank = heard.nextClearBit(rank + 1)) {
            protocol.notes.sendForProgram(rank, Subjects.ABORT, 0);
        }
        long start = engine.scheduler.nanoTime();
        for (int rank = 0;
                rank < protocol.worldSize
                        && engine.health.isSound()
                        && engine.scheduler.nanoTime() - start < PATIENCE_NANOS; ) {
            if (heard.get(rank) || protocol.damage.lost.get(rank) || protocol.hasLeft(rank)) {
                rank++;
            } else {
                engine.advanceOrNap(NAP_NANOS);
            }
        }
    }

    void onNote(Notes.Note note) {
        if (note.subject() == Subjects.ABORT_HEARD) {
            heard.set(note.peer());
        } else {
            protocol.notes.sendForProgram(note.peer(), Subjects.ABORT_HEARD, 0);
            engine.fail(new Failure(
                    ErrorClass.PROC_ABORTED,
                    -1,
                    "rank " + note.peer() + " of the world has failed or aborted the job"));
        }
    }
}
