package io.jmpi;

/** How the tasks of another engine tell each other one string each, for {@link Mpi#join}. */
@FunctionalInterface
public interface Rendezvous {
    /**
     * Waits for all tasks, and returns the string of each, this one's included, in any order. It is called once. The
     * strings hold the job's secret, so only its tasks should see them.
     */
    String[] allGather(String mine) throws Exception;
}
