package mpi;

import io.jmpi.MpiException;
import java.util.ArrayDeque;

/** The sends whose requests the program has freed. One needs its rank until its receiver is done. */
final class FreedSends {
    private static final ArrayDeque<io.jmpi.Request> SENDS = new ArrayDeque<>();

    private FreedSends() {}

    /** It also looks at the two oldest, so that no more are kept than twice those in flight. */
    static synchronized void keep(io.jmpi.Request send) {
        SENDS.addLast(send);
        for (int looks = 0; looks < 2 && !SENDS.isEmpty(); looks++) {
            io.jmpi.Request oldest = SENDS.removeFirst();
            if (!isOver(oldest)) {
                SENDS.addLast(oldest);
            }
        }
    }

    private static boolean isOver(io.jmpi.Request send) {
        try {
            return send.test();
        } catch (MpiException _) {
            return true; // the program has given up hearing of it
        }
    }

    static synchronized void awaitAll() {
        while (!SENDS.isEmpty()) {
            try {
                SENDS.removeFirst().await();
            } catch (MpiException e) {
                if (!e.isRecoverable()) {
                    throw e;
                }
            }
        }
    }
}
