package io.jmpi.core.schedule;

/**
 * The two groups of an intercommunicator, as one rank sees them. They are numbered one after the other, and that is how
 * a schedule names its peers.
 *
 * @param rank in the local group
 * @param localFirst whether the local group has the lower numbers
 */
public record Sides(int rank, int localSize, int remoteSize, boolean localFirst) {
    public int local(int member) {
        return localFirst ? member : remoteSize + member;
    }

    public int remote(int member) {
        return localFirst ? localSize + member : member;
    }
}
