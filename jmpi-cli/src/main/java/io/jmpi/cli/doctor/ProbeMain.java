package io.jmpi.cli.doctor;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The process behind a {@link ProbeProcess}. It answers each line of its input with one of its output, and ends with its input. */
final class ProbeMain {
    /** Starts an answer. Other lines are the JVM's or a library's. */
    static final String ANSWER = "jmpi-doctor-answer ";

    private final Settings settings = Settings.ofProcess(Map.of());
    private @Nullable LinkEnd links;

    sealed interface Request {}

    record Inspect(Probe.Part part) implements Request {}

    record TimeCore() implements Request {}

    record Listen() implements Request {}

    record TimeLink(int round, @Nullable String partnersPort, Duration time) implements Request {}

    /** The answer to a request that has thrown. */
    record Thrown(String message) {}

    private ProbeMain() {}

    static void main() throws IOException {
        ProbeMain probe = new ProbeMain();
        Executor worker = Executors.newSingleThreadExecutor();
        try (BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, US_ASCII))) {
            for (String line; (line = requests.readLine()) != null; ) {
                Request request = decode(line, Request.class);
                worker.execute(() -> System.out.print("\n" + ANSWER + encode(probe.answer(request)) + "\n"));
            }
        } finally {
            ProcessHandle.current().children().forEach(ProcessHandle::destroy);
            Runtime.getRuntime().halt(0); // a provider's exit handler may wait for a trial that was left behind
        }
    }

    static String encode(Object value) {
        return Base64.getEncoder().encodeToString(Encoding.encode(value));
    }

    static <T> T decode(String text, Class<T> type) {
        return Encoding.decode(Base64.getDecoder().decode(text), type);
    }

    private Object answer(Request request) {
        try {
            return switch (request) {
                case Inspect(Probe.Part part) -> inspect(part);
                case TimeCore _ -> Speed.measure();
                case Listen _ -> listen();
                case TimeLink(int round, String partnersPort, Duration time) ->
                    Objects.requireNonNull(links).measure(round, partnersPort, Deadline.in(time));
            };
        } catch (MpiException e) {
            return new Thrown(String.valueOf(e.getMessage()));
        } catch (IOException | InterruptedException | RuntimeException | Error e) {
            return new Thrown(e.toString());
        }
    }

    private Facts inspect(Probe.Part part) throws IOException, InterruptedException {
        // A launcher may have bound this process to one core, but a job may use all.
        int cores = Math.max(
                LinuxFiles.OF_THIS_HOST.processors(), Runtime.getRuntime().availableProcessors());
        HostCheck check = new HostCheck(settings, cores);
        return switch (part) {
            case SYSTEM -> check.system();
            case TRIAL_JOB -> HostCheck.trialJob();
            case FABRIC -> check.fabric();
        };
    }

    private String listen() {
        links = new LinkEnd(settings);
        return links.portName();
    }
}
