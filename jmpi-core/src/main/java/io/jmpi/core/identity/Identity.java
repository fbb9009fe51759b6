package io.jmpi.core.identity;

/**
 * A process as all jobs know it. Their own numbers for it differ.
 *
 * @param session the same on the ranks of one world, and random
 * @param host the number of its host in that world
 * @param launcherJob jmpiexec's id of that world, or empty
 */
public record Identity(long session, int rank, int host, String launcherJob) implements Comparable<Identity> {
    /** The inverse of {@link #toString}. */
    public static Identity parse(String word) {
        String[] parts = word.split(":", 4);
        return new Identity(Long.parseLong(parts[0]), Integer.parseInt(parts[1]), Integer.parseInt(parts[2]), parts[3]);
    }

    /** By world, a parent before its child, and then by rank. */
    @Override
    public int compareTo(Identity other) {
        int order = Integer.compare(launcherJob.length(), other.launcherJob.length());
        order = order != 0 ? order : launcherJob.compareTo(other.launcherJob);
        order = order != 0 ? order : Long.compare(session, other.session);
        return order != 0 ? order : Integer.compare(rank, other.rank);
    }

    @Override
    public String toString() {
        return session + ":" + rank + ":" + host + ":" + launcherJob;
    }
}
