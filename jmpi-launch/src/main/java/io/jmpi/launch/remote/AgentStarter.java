package io.jmpi.launch.remote;

import io.jmpi.launch.Launcher;
import io.jmpi.launch.RankCache;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Gets a plain {@code sh} on a host, and has it start an agent. No word of the user's is ever part of a command. */
final class AgentStarter {
    /** In a session of its own, ssh does not die of the Ctrl-C that it must carry. */
    private static final String SETSID = "/usr/bin/setsid";

    /** They would confine the agent, and so all of its ranks, to the processors of one task. */
    private static final List<String> SHARE_OF_A_TASK =
            List.of("SLURM_CPUS_PER_TASK", "SRUN_CPUS_PER_TASK", "SLURM_TRES_PER_TASK");

    private final Launcher.Kind kind;
    private final List<String> program;
    private final byte[] script;
    private final byte[] jar;

    AgentStarter(Launcher launcher) throws IOException {
        boolean allocated = System.getenv("SLURM_JOB_ID") != null;
        Launcher.Kind automatic = allocated && launcher.command().isEmpty() ? Launcher.Kind.SLURM : Launcher.Kind.SSH;
        kind = launcher.kind() == Launcher.Kind.AUTO ? automatic : launcher.kind();
        List<String> usual = List.of(kind == Launcher.Kind.SLURM ? "srun" : "ssh");
        program = kind == Launcher.Kind.FORK ? List.of() : launcher.command().isEmpty() ? usual : launcher.command();
        try (InputStream in = Objects.requireNonNull(Agent.class.getResourceAsStream("start-agent.sh"))) {
            script = in.readAllBytes();
            jar = Files.readAllBytes(Path.of(Agent.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI()));
        } catch (URISyntaxException e) {
            throw new IOException(e);
        }
    }

    /** What carries the link, for messages. */
    String name() {
        return program.isEmpty() ? "sh" : program.getFirst();
    }

    Process startShell(String host, long timeoutSeconds) throws IOException {
        if (host.isEmpty() || host.startsWith("-")) {
            throw new IOException("that is no host name");
        }
        ProcessBuilder builder = new ProcessBuilder();
        List<String> command = new ArrayList<>(new File(SETSID).canExecute() ? List.of(SETSID) : List.of());
        command.addAll(program);
        if (kind == Launcher.Kind.SLURM) {
            SHARE_OF_A_TASK.forEach(builder.environment()::remove);
            command.addAll(List.of("--nodes=1", "--ntasks=1", "--ntasks-per-node=1", "--nodelist=" + host));
            command.addAll(List.of("--overlap", "--mpi=none", "--cpu-bind=none", "--export=ALL", "--chdir=/"));
            // Labels would garble the link.
            builder.environment().remove("SLURM_LABELIO");
        } else if (kind == Launcher.Kind.SSH) {
            // Of two values for an option ssh takes the first, so the user's own win.
            if (new File(name()).getName().equals("ssh")) {
                command.addAll(List.of("-T", "-x", "-oBatchMode=yes", "-oConnectTimeout=20"));
                // ssh must not give up before the heartbeat does.
                command.addAll(
                        List.of("-oServerAliveInterval=15", "-oServerAliveCountMax=" + (timeoutSeconds / 15 + 4)));
            }
            command.add(host);
        }
        command.add("/bin/sh");
        return builder.command(command).start();
    }

    /** Each step waits for an answer, because the shell may read ahead. */
    void startAgent(Link link) throws IOException {
        sendUnlessGone(link, script);
        link.awaitLine("jmpi-shell-ready");
        String header =
                System.getProperty("java.home") + "\n" + Runtime.version().feature() + "\n"
                        + System.getProperty(RankCache.FOLDER_PROPERTY, "") + "\n" + jar.length + "\n";
        sendUnlessGone(link, header.getBytes(StandardCharsets.UTF_8));
        sendUnlessGone(link, jar);
        link.awaitLine(Agent.READY);
    }

    private static void sendUnlessGone(Link link, byte[] bytes) {
        try {
            link.sendRaw(bytes);
        } catch (IOException e) {
            // The next read finds the end, and the shell's own words say more than "broken pipe".
        }
    }
}
