package io.jmpi.launch.host;

import io.jmpi.launch.Binding;
import io.jmpi.launch.RankSpec;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One host's part of a job.
 *
 * @param ranks by their numbers in the job, with absolute working folders
 * @param otherRanks how many ranks of other worlds live on the host
 * @param grace the job's, for when the host is told to stop
 * @param sharedMemoryFolders where the job's settings may put shared files, besides the usual places
 */
public record HostPlan(
        String jobId,
        int jobSize,
        SortedMap<Integer, RankSpec> ranks,
        int otherRanks,
        Binding binding,
        int inputRank,
        Duration grace,
        Set<String> sharedMemoryFolders) {
    public HostPlan withRanks(Map<Integer, RankSpec> changed) {
        return new HostPlan(
                jobId, jobSize, new TreeMap<>(changed), otherRanks, binding, inputRank, grace, sharedMemoryFolders);
    }
}
