package io.jmpi.core.shm;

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
        host.signalSleepers(mailboxes);
    }
}
