package io.jmpi.cli;

import io.jmpi.launch.Job;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Outcome;
import io.jmpi.launch.Program;
import io.jmpi.text.HeapShortage;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The {@code jmpiexec} command. */
public final class JmpiExec {
    private JmpiExec() {}

    static void main(String[] args) {
        SignalRelay signals = SignalRelay.start();
        int exitCode;
        try {
            exitCode = run(new ExecArguments(args), signals);
        } catch (Refusal e) {
            report(e.getMessage());
            exitCode = e.exitCode();
        } catch (IOException e) {
            report(e);
            exitCode = 1;
        } catch (OutOfMemoryError e) {
            report(HeapShortage.message("start this job"));
            exitCode = 1;
        }
        System.exit(exitCode);
    }

    private static int run(ExecArguments arguments, SignalRelay signals) throws Refusal, IOException {
        Options options = arguments.job();
        if (options.has(ExecOption.HELP) || options.has(ExecOption.VERSION)) {
            System.out.print(options.has(ExecOption.HELP) ? ExecHelp.text() : Installation.version() + "\n");
            return 0;
        }
        JobSpec spec = JobPlan.of(arguments);
        for (String notice : arguments.notices()) {
            report(notice);
        }
        if (options.has(ExecOption.DRY_RUN)) {
            System.out.print(JobMap.text(spec));
            return 0;
        }
        if (options.has(ExecOption.DISPLAY_MAP)) {
            System.err.print(JobMap.text(spec));
        }
        Job job = new Job(spec);
        signals.leadTo(job);
        Outcome outcome = job.runReporting(new Consumer<>() {
            @Override
            public void accept(String cause) {
                report(cause);
            }
        });
        if (outcome.exitCode() != 0 && spec.ranks().getFirst().program() instanceof Program.Java java) {
            CompatHint.forProgram(java).ifPresent(JmpiExec::report);
        }
        String hint = outcome.exitCode() == 0 && options.has(ExecOption.TRACE) ? TraceHint.after(spec) : null;
        if (hint != null) {
            report(hint);
        }
        return outcome.exitCode();
    }

    private static void report(@Nullable Object message) {
        System.err.println("jmpiexec: " + message);
    }
}
