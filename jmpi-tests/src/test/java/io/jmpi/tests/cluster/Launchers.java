package io.jmpi.tests.cluster;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** The launchers of other projects. Each starts plain {@code java}, in a network that is only loopback. */
public enum Launchers {
    SRUN_PMI2,
    SRUN_PMIX,
    HYDRA,
    OPEN_MPI_4,
    OPEN_MPI_5;

    private static final Duration DEADLINE = Duration.ofSeconds(90);

    /** A job of so many ranks, which Slurm spreads over two nodes. */
    Command start(int ranks, List<String> program) {
        List<String> words = new ArrayList<>(launcher());
        words.addAll(List.of("-n", String.valueOf(ranks)));
        words.addAll(program);
        if (isSlurm()) {
            return inSlurm(words);
        }
        Namespaces.require();
        return Command.of(words)
                .prefix("sh", "-c", "ip link set lo up && ip addr add 127.0.0.2/8 dev lo && \"$@\"", "sh")
                .prefix("unshare", "-npf", "--kill-child", "--mount-proc")
                .env("OMPI_MCA_oob_tcp_if_include", "lo")
                .timeout(DEADLINE);
    }

    /** The same for the {@code main} of a test class. */
    public Command job(Class<?> main, int ranks, String... arguments) {
        return start(ranks, java(main)).append(arguments);
    }

    boolean isSlurm() {
        return this == SRUN_PMI2 || this == SRUN_PMIX;
    }

    boolean speaksPmix() {
        return this != SRUN_PMI2 && this != HYDRA;
    }

    /** A command on the login node of a cluster of two nodes. */
    static Command inSlurm(List<String> words, String... before) {
        Namespaces.require();
        List.of("munged", "slurmctld", "slurmd", "srun").forEach(Requires::program);
        return Command.of(words)
                .prefix(before)
                .prefix(Checkout.file("scripts/rigs/slurm"))
                .timeout(DEADLINE);
    }

    /** {@code java} with the class path of {@code jmpi classpath} and the tests, and no option that jmpi needs. */
    static List<String> java(Object... arguments) {
        List<String> words = new ArrayList<>(List.of(Checkout.plainJvm("-cp", Job.wholeClassPath())));
        for (Object argument : arguments) {
            words.add(argument instanceof Class<?> main ? main.getName() : argument.toString());
        }
        return words;
    }

    static Path mpirun5() {
        Requires.clusterLongForms();
        Path mpirun = Path.of(System.getenv().getOrDefault("JMPITEST_MPIRUN5", ""));
        Requires.that(Files.isRegularFile(mpirun), "Open MPI 5's mpirun in JMPITEST_MPIRUN5");
        return mpirun;
    }

    private List<String> launcher() {
        return switch (this) {
            case SRUN_PMI2 -> srun("pmi2");
            case SRUN_PMIX -> srun("pmix");
            case HYDRA -> List.of(Requires.program("mpiexec.mpich"));
            case OPEN_MPI_4 -> mpirun(Requires.program("mpirun.openmpi"));
            case OPEN_MPI_5 -> mpirun(mpirun5().toString());
        };
    }

    private static List<String> srun(String plugin) {
        return List.of("srun", "--mpi=" + plugin, "--kill-on-bad-exit", "--nodes=2", "--distribution=cyclic");
    }

    private static List<String> mpirun(String program) {
        return List.of(program, "--allow-run-as-root", "--oversubscribe");
    }
}
