package io.jmpi.cli.doctor;

import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.RankJvm;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A probe in a JVM of its own, with a rank's options. So a provider that crashes or hangs is reported, and takes no rank with it. */
final class ProbeProcess implements Probe {
    /** These are meant for the user's own job: they name its files, or hold only for its number of ranks. */
    private static final List<String> UNUSED_SETTINGS =
            List.of("jmpi.trace", "jmpi.profile", "jmpi.tune", "jmpi.survive", "jmpi.check", "jmpi.collective.");

    private static final String CRASH_SITE = "# Problematic frame:";

    private final Settings settings;
    private final Duration delay;

    /** An empty one follows the last. */
    private final BlockingQueue<Optional<String>> answers = new LinkedBlockingQueue<>();

    private @Nullable Process process;
    private volatile String lastWords = "";

    /**
     * The process starts at the first request.
     *
     * @param delay for it to answer once a link's time is up, and to end once it is told to
     */
    ProbeProcess(Settings settings, Duration delay) {
        this.delay = delay;
        this.settings = settings;
    }

    @Override
    public Facts inspect(Part part, Deadline deadline) throws Failure, InterruptedException {
        return ask(new ProbeMain.Inspect(part), Facts.class, part.activity, deadline);
    }

    @Override
    public Speed speed(Deadline deadline) throws Failure, InterruptedException {
        return ask(new ProbeMain.TimeCore(), Speed.class, "timing the processor and the memory", deadline);
    }

    @Override
    public String listen(Deadline deadline) throws Failure, InterruptedException {
        return ask(new ProbeMain.Listen(), String.class, "opening a TCP port", deadline);
    }

    @Override
    public Reading link(int round, @Nullable String partnersPort, Duration time) throws Failure, InterruptedException {
        return ask(
                new ProbeMain.TimeLink(round, partnersPort, time),
                Reading.class,
                "timing a link",
                Deadline.in(time.plus(delay)));
    }

    private <T> T ask(ProbeMain.Request request, Class<T> type, String activity, Deadline deadline)
            throws Failure, InterruptedException {
        Process running = process != null ? process : start();
        try {
            Writer requests = running.outputWriter();
            requests.write(ProbeMain.encode(request) + "\n");
            requests.flush();
        } catch (IOException _) {
            // It has ended, and its output says why.
        }
        Optional<String> answer = answers.poll(deadline.nanosLeft(), TimeUnit.NANOSECONDS);
        if (answer == null) {
            throw new Failure("The check hung while " + activity + ". Look there for a stuck file system or device, or"
                    + " give a busy host more --time.");
        } else if (answer.isEmpty()) {
            String code = running.waitFor(delay) ? " with exit code " + running.exitValue() : "";
            throw new Failure(
                    "The check crashed" + code + " while " + activity + (lastWords.isEmpty() ? "." : ": " + lastWords));
        }
        Object value = ProbeMain.decode(answer.get(), Object.class);
        if (value instanceof ProbeMain.Thrown(String message)) {
            throw new Failure("The check failed while " + activity + ": " + message);
        }
        return type.cast(value);
    }

    private Process start() throws Failure {
        List<String> command = new ArrayList<>(List.of(RankJvm.java()));
        command.addAll(RankJvm.optionsWithoutShare());
        command.addAll(List.of(
                "-XX:-UsePerfData",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + System.getProperty("java.io.tmpdir") + "/jmpi-doctor-crash-%p.log",
                "-cp",
                System.getProperty("java.class.path"),
                ProbeMain.class.getName()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        prepare(builder.environment());
        try {
            Process started = builder.start();
            process = started;
            Thread.ofPlatform().daemon().name("jmpi-doctor-probe").start(() -> read(started));
            return started;
        } catch (IOException e) {
            throw new Failure("No JVM starts: " + e.getMessage());
        }
    }

    /** Without the launcher's variables the process is no rank's child, and so heeds the settings. */
    private void prepare(Map<String, String> environment) {
        environment.keySet().removeIf(name -> name.matches("PMIX?_.*|JMPIEXEC_PMI_SOCKET|OMPI_COMM_WORLD_.*"));
        for (Setting<?> setting : KnownSettings.all()) {
            String value = settings.given(setting);
            if (value == null
                    || JoinSettings.ALL.contains(setting)
                    || UNUSED_SETTINGS.stream().anyMatch(setting.name()::startsWith)) {
                environment.remove(setting.variable());
            } else {
                environment.put(setting.variable(), value);
            }
        }
    }

    private void read(Process source) {
        try (BufferedReader output = source.inputReader()) {
            boolean crashed = false;
            for (String line; (line = output.readLine()) != null; ) {
                if (line.startsWith(ProbeMain.ANSWER)) {
                    answers.add(Optional.of(line.substring(ProbeMain.ANSWER.length())));
                    lastWords = "";
                } else if (!crashed && !line.isBlank() && !Trial.repeatsJvmOptions(line)) {
                    crashed = lastWords.equals(CRASH_SITE);
                    lastWords = crashed ? line.replaceFirst("^#\\s*", "") : line;
                }
            }
        } catch (IOException _) {
            // The process has been killed.
        }
        answers.add(Optional.empty());
    }

    @Override
    public void close() {
        Process running = process;
        if (running == null) {
            return;
        }
        List<ProcessHandle> trialJob = running.descendants().toList();
        try {
            running.getOutputStream().close();
            running.waitFor(delay);
        } catch (IOException _) {
            // It has ended.
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        running.destroyForcibly();
        trialJob.forEach(ProcessHandle::destroy);
    }
}
