package io.jmpi.core.protocol;

/**
 * What a message is matched by, beside its sender: the receiver's id of the {@link MessageSpace} in the upper half of a long,
 * and the tag in the lower. Bits 62 and 63 set apart the library's own messages and partitioned ones.
 */
public final class Envelopes {
    /** Added to ids for the messages that make communicators. Ordinary ids stay below it. */
    public static final int ASIDE = 1 << 30;

    private Envelopes() {}

    public static long of(int id, int tag, boolean collective) {
        return (long) (collective ? id + 1 : id) << 32 | (tag & 0xffff_ffffL);
    }

    public static boolean isCollective(long envelope) {
        return (envelope & (1L << 32)) != 0;
    }

    /** As {@link #isCollective}, but not for the partitions of a message, which share that bit. */
    public static boolean isOfCall(long envelope) {
        return envelope >= 0 && isCollective(envelope);
    }

    /** Whether it is that of a point-to-point message, and not of a partition or a part of making a group. */
    public static boolean isPlain(long envelope) {
        return envelope >>> 62 == 0 && !isCollective(envelope);
    }

    static long withAnyTag(long envelope) {
        return envelope | 0xffff_ffffL;
    }
}
