package io.jmpi.core.shm;

import java.lang.invoke.VarHandle;

/** Some ranks of this host, which may sleep until something is stored in memory that they share. */
public final class Sleepers {
    private final Mailbox[] mailboxes;

    /** The peers are ranks of the world. */
    public Sleepers(Host host, int[] peers) {
        mailboxes = new Mailbox[peers.length];
        for (int i = 0; i < peers.length; i++) {
            mailboxes[i] = host.mailbox(peers[i]);
        }
    }

    /** Call it after the store. */
    public void wake() {
        VarHandle.fullFence();
        for (Mailbox mailbox : mailboxes) {
            if (mailbox.doorbell().isSleeping()) {
                mailbox.doorbell().ring(false);
            }
        }
    }

    /** Wakes the helper of one of them, even if that rank computes. */
    public void disturb(int index) {
        mailboxes[index].doorbell().ring(true);
    }
}
