package io.jmpi.core.shm;

import java.lang.invoke.VarHandle;

/** Some ranks of this host, which may sleep until something is stored in memory that they share. */
public final class Sleepers {
    private final Host host;
    private final Mailbox[] mailboxes;

    /** The peers are ranks of the world. */
    public Sleepers(Host host, int[] peers) {
        this.host = host;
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

    /** This rank's number in the world. */
    public int ownPeer() {
        return host.rank();
    }

    /** Of any rank of the host. It may look at the process, which takes some microseconds. */
    public boolean hasDied(int peer) {
        return Neighbours.checkDeath(host, host.mailbox(peer));
    }

    /** Of one of them, as far as that is known already. */
    boolean isKnownDead(int index) {
        return mailboxes[index].hasDied();
    }

    /** Wakes the helper of one of them, even if that rank computes. */
    public void disturb(int index) {
        mailboxes[index].doorbell().ring(true);
    }
}
