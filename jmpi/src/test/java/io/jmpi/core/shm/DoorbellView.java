package io.jmpi.core.shm;

/** What the simulation reads of a doorbell, in place of sleeping on it. */
public final class DoorbellView {
    private DoorbellView() {}

    /** How often the mailbox's helper has been woken. */
    public static int wakes(Mailbox mailbox) {
        return mailbox.doorbell().sleep(-1, 0);
    }
}
