package io.jmpi.core.recovery;

import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.identity.Identity;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.transport.Effort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** jmpiexec as the arbiter. It sees processes end and hosts go, and kills a rank before it calls it dead. */
final class LauncherVerdicts implements Arbiter, JobControl.Deaths {
    /** Enough to read through a full ring. */
    private static final int DRAINING_STEPS = 16;

    private final Survival survival;
    private final Engine engine;
    private final JobControl launcher;
    private final Acquaintances acquaintances;

    /** The peers that the launcher has heard or told of. Under the engine's lock, as the next two are. */
    private final BitSet accused = new BitSet();

    /** The deaths of ranks that this one had not met. A meeting may have been under way. */
    private final List<Death> strangers = new ArrayList<>();

    private int peersKnown;

    /** The thread that ticks sends them, without the lock. */
    private final Queue<Runnable> accusations = new ConcurrentLinkedQueue<>();

    private record Death(String job, int rank) {}

    LauncherVerdicts(Survival survival, Engine engine, JobControl launcher, Acquaintances acquaintances) {
        this.survival = survival;
        this.engine = engine;
        this.launcher = launcher;
        this.acquaintances = acquaintances;
        peersKnown = engine.protocol.peerCount();
    }

    @Override
    public void onDeath(String job, int rank) {
        engine.runLocked(() -> {
            // What it has sent can still be received.
            int steps = 0;
            while (steps < DRAINING_STEPS && engine.health.isSound() && engine.progress.step(Effort.PASSING) > 0) {
                steps++;
            }
            Death death = new Death(job, rank);
            if (!apply(death)) {
                strangers.add(death);
            }
            survival.reconsider();
        });
    }

    private boolean apply(Death death) {
        int peer = acquaintances.peerOf(death.job, death.rank);
        if (peer >= 0 && engine.health.isSound()) {
            accused.set(peer);
            engine.protocol.failDeadPeer(peer, "it has died");
        }
        return peer >= 0;
    }

    @Override
    public boolean judges(int peer) {
        return JobControl.shareLauncher(
                launcher.jobId(), acquaintances.identityOf(peer).launcherJob());
    }

    /** It also accuses those that only other ranks have called dead, since ranks of unrelated jobs do so with no verdict. */
    @Override
    public void consider(BitSet suspects, long now) {
        BitSet lost = engine.protocol.damage.lost;
        for (int peer = lost.nextSetBit(0); peer >= 0; peer = lost.nextSetBit(peer + 1)) {
            if (!accused.get(peer) && judges(peer)) {
                accused.set(peer);
                Identity suspect = acquaintances.identityOf(peer);
                String cause = engine.protocol.lossOf(peer);
                accusations.add(() -> launcher.accuse(suspect.launcherJob(), suspect.rank(), cause));
            }
        }
    }

    @Override
    public void afterTick() {
        for (Runnable next; (next = accusations.poll()) != null; ) {
            next.run();
        }
        if (peersKnown != engine.protocol.peerCount()) {
            engine.runLocked(
                    new Runnable() { // no lambda: see ProgressThread.tick
                        @Override
                        public void run() {
                            peersKnown = engine.protocol.peerCount();
                            for (int i = 0; i < strangers.size(); i++) {
                                if (apply(strangers.get(i))) {
                                    strangers.remove(i--);
                                }
                            }
                        }
                    });
        }
    }
}
