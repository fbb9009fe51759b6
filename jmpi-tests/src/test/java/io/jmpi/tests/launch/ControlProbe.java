package io.jmpi.tests.launch;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A rank that talks to jmpiexec with no MPI session, so that tests see the launcher alone. */
final class ControlProbe {
    final Bootstrap bootstrap = Bootstraps.connect(System.getenv());
    final JobControl control = bootstrap.control();
    final int rank = bootstrap.rank();

    private final BlockingQueue<String> deaths = new LinkedBlockingQueue<>();

    /** A job of a test's main class, whose ranks start quickly. */
    static Command job(Class<?> main, String options, String... arguments) {
        return Command.jmpiexec(options.split(" ", -1))
                .append("-XX:TieredStopAtLevel=1", "-cp", Job.testClassPath(), main.getName())
                .append(arguments)
                .timeout(Duration.ofSeconds(90));
    }

    static void signal(String name, long pid) throws Exception {
        List<String> command = List.of("sh", "-c", "kill -s \"$@\"", "sh", name, Long.toString(pid));
        new ProcessBuilder(command).start().waitFor();
    }

    void listen() {
        control.listen((jobId, dead) -> deaths.add(jobId + " " + dead));
    }

    /** The world's id, a space and the rank. */
    String awaitDeath() throws InterruptedException {
        return deaths.take();
    }

    boolean hasUnreadDeath() {
        return !deaths.isEmpty();
    }
}
