package io.jmpi.launch.host;

import io.jmpi.launch.Binding;
import io.jmpi.launch.RankSpec;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One host's part of a job.
 *
 * @param ranks by their numbers in the job, with absolute working folders
 * @param sharedMemoryFolders where the job's settings may put shared files, besides the usual places
 */
public record HostPlan(
        String jobId,
        int jobSize,
        SortedMap<Integer, RankSpec> ranks,
        Binding binding,
        int inputRank,
        Set<String> sharedMemoryFolders) {
    public HostPlan withRanks(Map<Integer, RankSpec> changed) {
        return new HostPlan(jobId, jobSize, new TreeMap<>(changed), binding, inputRank, sharedMemoryFolders);
    }
}
