package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.spi.Failure;

/**
 * What a partitioned send tells its receive, once, when it is made. This is the only message that matches by the
 * program's tag. Each partition then travels as an untyped message on the sender's channel, tagged with its number.
 * Messages with one envelope keep their order, so a sender may be several starts ahead and needs no answer.
 *
 * <p>Both kinds of envelope have the top bit set, which no communicator's id has. Offers use the even id of the
 * receiver's communicator. Channels are odd, so that a sender that fails sends a notice, as in a collective.
 *
 * @param channel a context id of the sender's, used for nothing else
 */
record PartitionOffer(int channel, int partitions, long partitionBytes, int type) {
    static final int WORDS = 4;
    static final int BYTES = WORDS * Long.BYTES;

    static PartitionOffer of(long[] words) {
        return new PartitionOffer((int) words[0], (int) words[1], words[2], (int) words[3]);
    }

    /** The envelope of an offer, from that of a plain message with the same address. */
    static long envelopeBeside(long plainEnvelope) {
        return plainEnvelope | Long.MIN_VALUE;
    }

    static Failure noSuchPartition(int partition, int partitions) {
        return new Failure(ErrorClass.ARG, -1, "partition " + partition + " is not among 0 to " + (partitions - 1));
    }

    long[] words() {
        return new long[] {channel, partitions, partitionBytes, type};
    }

    long envelopeOf(int partition) {
        return Envelopes.of(channel, partition, true) | Long.MIN_VALUE;
    }
}
