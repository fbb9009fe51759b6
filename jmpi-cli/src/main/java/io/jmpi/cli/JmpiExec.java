package io.jmpi.cli;

import io.jmpi.MpiException;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.Binding;
import io.jmpi.launch.Forwarding;
import io.jmpi.launch.Job;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Launcher;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.Output;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code jmpiexec} command. */
final class JmpiExec {
    private JmpiExec() {}

    static void main(String[] args) {
        int exitCode;
        try {
            exitCode = run(new ExecArguments(args));
        } catch (Refusal e) {
            report(e.getMessage());
            exitCode = e.exitCode();
        } catch (IOException e) {
            report(e);
            exitCode = 1;
        }
        System.exit(exitCode);
    }

    private static int run(ExecArguments arguments) throws Refusal, IOException {
        if (arguments.has(ExecOption.HELP) || arguments.has(ExecOption.VERSION)) {
            System.out.print(arguments.has(ExecOption.HELP) ? ExecHelp.text() : Installation.version() + "\n");
            return 0;
        }
        int ranks = arguments.ranks();
        Duration timeout = arguments.timeout();
        checkSettings(arguments.jvmOptions());
        List<String> command =
                new RankCommand(ranks, arguments.jvmOptions(), arguments.classPath()).of(arguments.program());
        JobSpec spec = new JobSpec(
                Collections.nCopies(
                        ranks, new RankSpec(RankSpec.THIS_HOST, 0, new Program.Executable(command), Map.of(), null)),
                Binding.NONE,
                Forwarding.ALL,
                0,
                Output.plain(new FileOutputStream(FileDescriptor.out), new FileOutputStream(FileDescriptor.err)),
                Launcher.AUTO,
                timeout);
        Outcome outcome = Job.run(spec, new Consumer<>() {
            @Override
            public void accept(String cause) {
                report(cause);
            }
        });
        return outcome.exitCode();
    }

    /** Finds a mistyped setting once, before every rank would. Warnings are left to the ranks. */
    private static void checkSettings(List<String> jvmOptions) throws Refusal {
        Map<String, String> properties = new HashMap<>();
        for (String option : jvmOptions) {
            int equals = option.indexOf('=');
            if (option.startsWith("-Djmpi.") && equals > 0) {
                properties.put(option.substring(2, equals), option.substring(equals + 1));
            }
        }
        try {
            new Settings(properties, System.getenv()).check(CoreSettings.all());
        } catch (MpiException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
    }

    private static void report(@Nullable Object message) {
        System.err.println("jmpiexec: " + message);
    }
}
