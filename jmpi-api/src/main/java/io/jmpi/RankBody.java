package io.jmpi;

/** What each rank of a job runs. */
@FunctionalInterface
public interface RankBody {
    /** Runs one rank; {@code world} holds all ranks of the job. */
    void run(Comm world) throws Exception;
}
