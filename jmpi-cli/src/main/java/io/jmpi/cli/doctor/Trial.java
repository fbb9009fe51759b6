package io.jmpi.cli.doctor;

import io.jmpi.launch.RankJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The outcome of a real job of two ranks on this host, which says more than any inspection of the doctor's own JVM.
 *
 * @param findings what {@link TrialRank} printed
 * @param messages jmpi's and the launcher's own lines
 */
record Trial(boolean succeeded, Map<String, String> findings, List<String> messages) {
    static Trial run() throws IOException, InterruptedException {
        ProcessBuilder builder = new ProcessBuilder(
                        RankJvm.java(),
                        "-XX:-UsePerfData",
                        "-cp",
                        System.getProperty("java.class.path"),
                        "io.jmpi.cli.JmpiExec",
                        "-hosts",
                        "localhost:2",
                        "-n",
                        "2",
                        "--timeout",
                        "60",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TrialRank.class.getName())
                .redirectErrorStream(true);
        // Inside an allocation the job would otherwise go to its nodes.
        builder.environment().keySet().removeIf(name -> name.startsWith("SLURM_"));
        Process job = builder.start();
        job.getOutputStream().close();
        Map<String, String> findings = new HashMap<>();
        List<String> messages = new ArrayList<>();
        try (BufferedReader output = job.inputReader()) {
            for (String line; (line = output.readLine()) != null; ) {
                String[] pair = line.split("=", 2);
                if (pair.length == 2 && !pair[0].contains(" ")) {
                    findings.put(pair[0], pair[1]);
                } else if (!repeatsJvmOptions(line)) {
                    messages.add(line);
                }
            }
        }
        return new Trial(job.waitFor() == 0, findings, messages);
    }

    /** A JVM prints the options that it takes from variables, and those may hold a secret. */
    static boolean repeatsJvmOptions(String line) {
        return line.contains("Picked up ");
    }

    String finding(String name) {
        return findings.getOrDefault(name, "");
    }
}
