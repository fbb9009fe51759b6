package io.jmpi.launch.placement;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The GPUs on each node of an allocation that has asked for them by task, by socket or in total. A step inherits that
 * request, and so a step of one task on some of the nodes gets too few, or is refused. It has to ask by node.
 */
public final class SlurmGpus {
    private static final long SCONTROL_SECONDS = 20;
    private static final Pattern NOT_BY_NODE = Pattern.compile("\\bTresPer(Job|Task|Socket)=\\S*\\bgpu\\b");
    private static final Pattern NODES = Pattern.compile("(?m)^\\s*Nodes=(\\S+) .*\\bGRES=(\\S*)");
    private static final Pattern COUNT = Pattern.compile("(?:^|,)gpu(?::[^:(),]+)?:(\\d{1,6})(?=[(,]|$)");

    private final Map<String, Integer> byNode = new HashMap<>();

    /** From the output of {@code scontrol --details show job}. */
    SlurmGpus(String job) {
        if (!NOT_BY_NODE.matcher(job).find()) {
            return;
        }
        for (Matcher nodes = NODES.matcher(job); nodes.find(); ) {
            int gpus = COUNT.matcher(nodes.group(2))
                    .results()
                    .mapToInt(count -> Integer.parseInt(count.group(1)))
                    .sum();
            try {
                for (String part : NodeList.split(nodes.group(1))) {
                    NodeList.expand(part).forEach(node -> byNode.put(node, gpus));
                }
            } catch (PlacementException e) {
                // A step on these nodes then inherits the job's request.
            }
        }
    }

    /** Asks Slurm, if the variables show such a request. If that fails, srun has the last word. */
    public static SlurmGpus of(Map<String, String> environment) {
        String job = environment.get("SLURM_JOB_ID");
        boolean asked = Stream.of("SLURM_GPUS", "SLURM_GPUS_PER_TASK", "SLURM_GPUS_PER_SOCKET", "SLURM_NTASKS_PER_GPU")
                .anyMatch(environment::containsKey);
        if (job == null || !asked) {
            return new SlurmGpus("");
        }
        try {
            Process scontrol = new ProcessBuilder("scontrol", "--details", "show", "job", job)
                    .redirectError(Redirect.DISCARD)
                    .start();
            CompletableFuture.delayedExecutor(SCONTROL_SECONDS, TimeUnit.SECONDS)
                    .execute(scontrol.toHandle()::destroyForcibly);
            return new SlurmGpus(new String(scontrol.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            return new SlurmGpus("");
        }
    }

    /** How many each of these nodes has at least, or 0 if a step need not say. */
    public int onEachOf(List<String> nodes) {
        return nodes.stream()
                .mapToInt(node -> byNode.getOrDefault(node, 0))
                .min()
                .orElse(0);
    }
}
