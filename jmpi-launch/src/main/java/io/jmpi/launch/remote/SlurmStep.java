package io.jmpi.launch.remote;

import io.jmpi.launch.placement.PlacementException;
import io.jmpi.launch.placement.SlurmAllocation;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One srun that starts an agent on every node. Its input reaches all of them, so it carries only the agent and the
 * secret. Each agent then prints where it listens, and gets its link from its parent in the {@link AgentTree}.
 */
final class SlurmStep {
    private static final Duration START = Duration.ofMinutes(2);

    /** srun may go on waiting for a node that has died. */
    private static final Duration CLEANING = Duration.ofSeconds(5);

    private static final String NODE = "jmpi-node ";
    private static final String ENDED = "jmpi-shell-ended ";
    private static final Pattern LABELLED = Pattern.compile(" *(\\d+): (.*)", Pattern.DOTALL);

    /** How far a task has come. */
    private enum Stage {
        NAMED,
        SHELL_READY,
        AGENT_READY,
        LISTENING
    }

    private static final class Task {
        final String node;
        final LastWords words = new LastWords();
        Stage stage = Stage.NAMED;
        String address = "";
        String exitCode = "";

        Task(String node) {
            this.node = node;
        }
    }

    private final List<String> hosts;
    private final Shell shell;
    private final Process process;
    private final Link input;
    private final LastWords sruns;

    // Guarded by this, as the tasks are.
    private final Map<String, Task> byLabel = new HashMap<>();
    private final Map<String, Task> byNode = new HashMap<>();
    private final int[] reached = new int[Stage.values().length];
    private String firstEnded = "";
    private boolean silent;

    SlurmStep(List<String> hosts, Shell shell) throws IOException {
        this.hosts = hosts;
        this.shell = shell;
        process = shell.start();
        input = new Link(process.getInputStream(), process.getOutputStream());
        sruns = LastWords.of(process.getErrorStream());
        Background.start("jmpiexec-srun", this::readAll);
    }

    /** Returns when all agents listen. The message of a failure names the host, where it can be known. */
    void startAgents(JobSecret secret) throws IOException, InterruptedException {
        long deadline = Background.deadline(START);
        input.sendRaw(wrapped(Shell.script()).getBytes(StandardCharsets.UTF_8));
        await(Stage.SHELL_READY, deadline);
        // A node that takes no input blocks srun's, and that must not outlast the deadline.
        Thread sender = Background.start("jmpiexec-srun-input", this::sendAgent);
        await(Stage.AGENT_READY, deadline);
        sender.join();
        input.send(secret.toFrame(Kind.LISTEN));
        await(Stage.LISTENING, deadline);
    }

    /** Empty if its agent does not listen, or if Slurm knows the host by another name. */
    synchronized String addressOf(String host) {
        Task task = byNode.get(host);
        return task == null ? "" : task.address;
    }

    /** False if its agent is known to have gone. */
    synchronized boolean runsOn(String host) {
        Task task = byNode.get(host);
        return task != null && !task.words.hasEnded();
    }

    /** Adds what the host's task has said, or else srun, to the cause of its loss. */
    String explain(String host, String cause) {
        Task task;
        synchronized (this) {
            task = byNode.get(host);
        }
        String explained = task == null ? cause : task.words.after(cause);
        return explained.equals(cause) ? sruns.after(cause) : explained;
    }

    /** An agent ends when its input does. */
    void close() {
        input.close();
        try {
            boolean started;
            synchronized (this) {
                started = !byLabel.isEmpty();
            }
            if (!started || !process.waitFor(CLEANING)) {
                // It has Slurm end the step, and would then wait for every node again.
                process.toHandle().destroy();
                process.waitFor(1, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        process.toHandle().destroyForcibly();
    }

    /** The outer shell says when the agent has gone. Slurm would kill all that a task has started if that died first. */
    private static String wrapped(String script) {
        return """
            {
            trap : HUP INT TERM USR1 USR2
            # They describe this step, and would mislead an srun or a JVM that a rank starts.
            unset SLURM_LABELIO SLURM_STEP_NUM_TASKS
            echo "%s$SLURMD_NODENAME"
            (
            %s
            ) 2>&1
            printf '\\n%s%%s\\n' "$?"
            exit 0
            }
            """.formatted(NODE, script, ENDED);
    }

    private void sendAgent() {
        try {
            shell.sendAgent(input);
        } catch (IOException e) {
            sruns.add("cannot read the agent's jar: " + e);
            input.close();
        }
    }

    @SuppressWarnings("EnumOrdinal") // the stages come in this order
    private void await(Stage stage, long deadline) throws IOException, InterruptedException {
        Task failed;
        String late;
        synchronized (this) {
            while (reached[stage.ordinal()] < hosts.size()
                    && firstEnded.isEmpty()
                    && !silent
                    && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            if (reached[stage.ordinal()] == hosts.size()) {
                return;
            }
            failed = byLabel.get(firstEnded);
            late = hosts.stream()
                    .filter(host ->
                            !byNode.containsKey(host) || byNode.get(host).stage.compareTo(stage) < 0)
                    .findFirst()
                    .orElse(hosts.getFirst());
        }
        if (failed != null) {
            throw new IOException(
                    failed.words.after("host " + failed.node + ": its shell exited with code " + failed.exitCode));
        } else if (process.waitFor(2, TimeUnit.SECONDS)) {
            throw new IOException(
                    sruns.after(suspects() + ": " + shell.name() + " exited with code " + process.exitValue()));
        }
        throw new IOException(sruns.after(
                "host " + late + ": no answer through " + shell.name() + " in " + START.toSeconds() + " s"));
    }

    /** srun refuses a step as a whole, and does not say which node is the cause. */
    private String suspects() {
        Set<String> allocated = new HashSet<>();
        try {
            SlurmAllocation.hosts(System.getenv()).forEach(host -> allocated.add(host.name()));
        } catch (PlacementException e) {
            // Then no host stands out.
        }
        return hosts.stream()
                .filter(host -> !allocated.isEmpty() && !allocated.contains(host))
                .findFirst()
                .map(host -> "host " + host + ", which is not in the allocation")
                .orElse("host " + hosts.getFirst() + " and " + (hosts.size() - 1) + " more");
    }

    private void readAll() {
        try (BufferedReader lines = process.inputReader(StandardCharsets.UTF_8)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                Matcher labelled = LABELLED.matcher(line);
                if (labelled.matches()) {
                    onLine(labelled.group(1), labelled.group(2));
                }
            }
        } catch (IOException e) {
            // The process has been ended.
        }
        onSilence();
    }

    private synchronized void onLine(String label, String line) {
        Task task = byLabel.get(label);
        if (task == null) {
            // A task prolog may print first.
            if (line.startsWith(NODE)) {
                Task named = new Task(line.substring(NODE.length()));
                byLabel.put(label, named);
                byNode.put(named.node, named);
            }
        } else if (line.equals(Shell.READY)) {
            advance(task, Stage.SHELL_READY);
        } else if (line.equals(Agent.READY)) {
            advance(task, Stage.AGENT_READY);
        } else if (line.startsWith(Agent.LISTENING)) {
            task.address = line.substring(Agent.LISTENING.length()).strip();
            advance(task, Stage.LISTENING);
        } else if (line.startsWith(ENDED)) {
            task.exitCode = line.substring(ENDED.length());
            task.words.end();
            firstEnded = firstEnded.isEmpty() ? label : firstEnded;
            notifyAll();
        } else {
            task.words.add(line + "\n");
        }
    }

    @SuppressWarnings("EnumOrdinal") // the stages come in this order
    private void advance(Task task, Stage stage) {
        task.stage = stage;
        reached[stage.ordinal()]++;
        notifyAll();
    }

    private synchronized void onSilence() {
        silent = true;
        byLabel.values().forEach(task -> task.words.end());
        notifyAll();
    }
}
