package io.jmpi.junit;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.launch.Job;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankJvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/** Runs a test on ranks that are processes, each a {@link ForkedRank}. */
final class ForkedJob {
    /** How long after the deadline the ranks live on, to write down their stacks. */
    private static final Duration GRACE = Duration.ofSeconds(1);

    private final JobOptions options;
    private final TestCall test;

    ForkedJob(JobOptions options, TestCall test) {
        this.options = options;
        this.test = test;
    }

    void run() throws Throwable {
        Class<?> testClass = test.instance().getClass();
        try (Mailbox mailbox = Mailbox.create(testClass.getClassLoader())) {
            mailbox.putArguments(test.arguments());
            Outcome outcome = Job.run(JobSpec.local(
                    new Program.Executable(command(mailbox, testClass)),
                    options.ranks(),
                    System.out,
                    System.err,
                    options.timeout().plus(GRACE)));
            report(outcome, mailbox);
        }
    }

    private List<String> command(Mailbox mailbox, Class<?> testClass) throws IOException {
        List<String> command = new ArrayList<>(List.of(RankJvm.java()));
        command.addAll(RankJvm.options(options.ranks(), jvmOptions(testClass)));
        command.add("@" + mailbox.putClassPath(ClassPath.of(testClass)));
        command.add(ForkedRank.class.getName());
        command.addAll(ForkedRank.arguments(
                mailbox, System.currentTimeMillis() + options.timeout().toMillis(), test));
        return command;
    }

    /** Of this JVM's options only those that the test's meaning depends on: an agent or a debug port must not repeat. */
    private List<String> jvmOptions(Class<?> testClass) {
        List<String> jvmOptions = new ArrayList<>();
        if (testClass.desiredAssertionStatus()) {
            jvmOptions.add("-ea");
        }
        if (ManagementFactory.getRuntimeMXBean().getInputArguments().contains("--enable-preview")) {
            jvmOptions.add("--enable-preview");
        }
        for (String name : System.getProperties().stringPropertyNames()) {
            if (name.startsWith("jmpi.")) {
                jvmOptions.add("-D" + name + "=" + System.getProperty(name));
            }
        }
        options.settings().forEach((name, value) -> jvmOptions.add("-D" + name + "=" + value));
        return jvmOptions;
    }

    private void report(Outcome outcome, Mailbox mailbox) throws Throwable {
        Throwable failure = mailbox.failure();
        // Such a failure only follows from another rank's end, which the launcher can name.
        boolean secondary = failure instanceof MpiException e && e.errorClass() == ErrorClass.PROC_ABORTED;
        if (failure != null && !secondary) {
            throw failure;
        }
        String deadlock = outcome.deadlock();
        if (deadlock != null) {
            throw new MpiException(ErrorClass.OTHER, deadlock.strip());
        }
        SortedMap<Integer, StackTraceElement[]> stacks = mailbox.stacks(options.ranks());
        if (!stacks.isEmpty() || outcome.exitCode() == Outcome.TIMED_OUT) {
            throw Failures.timeout(options.timeout(), stacks);
        }
        if (!outcome.succeeded()) {
            throw new MpiException(ErrorClass.PROC_ABORTED, "the job failed: " + outcome.failure(), failure);
        }
    }
}
