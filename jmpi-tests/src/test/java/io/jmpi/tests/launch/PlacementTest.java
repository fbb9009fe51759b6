package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Command;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which rank goes to which host. */
@Tag("process")
class PlacementTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true                                            | localhost
            -ppn 2 true                                     | localhost localhost
            -hosts a,b --np=3 true                          | a b a
            -H a:2,b true                                   | a a b
            --host=a:2,b:1 -c 7 true                        | a a b a a b a
            -host a -host b -host A true                    | a b a
            -hosts a,b -N 2 true                            | a a b b
            -hosts a:9,b -ppn 2 -n5 true                    | a a b b a
            -hosts a,b --map-by ppr:2:node true             | a a b b
            -hosts a:4,b:4 -pernode true                    | a b
            -hosts a:3,b:1 -map-by NODE true                | a b a a
            -hosts n[08-10]:1,me@c,[::1]:2,fe80::2 true     | n08 n09 n10 me@c ::1 ::1 fe80::2
            -hosts a:2,b:2 -n 1 true : -n 2 true            | a a b
            -host a -n 2 true : -host b:2 true              | a a b
            """)
    void followsTheCommandLine(String arguments, String hosts) {
        assertEquals(hosts, DryRun.hosts(DryRun.of(arguments)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a:2;b                               | -n 5                         | a a b a a
            a;b;a                               | -n 3                         | a b a
            a slots=2;b slots=1                 | --map-by slot                | a a b
            a slots=2;b slots=2                 | --map-by node -n 3           | a b a
            a slots=1 max_slots=2;b slots=1     | --oversubscribe -n 6         | a b a b b b
            a slots=1;b slots=1                 | --map-by :OVERSUBSCRIBE -n 3 | a b a
            a slots=1                           | -n 3                         | a a a
            a slots=0;b max-slots=2             | -n 2                         | b b
            a slots=2;b slots=2;c slots=2       | --host c,a:1                 | c c a
            """)
    void followsTheHostfile(String lines, String arguments, String hosts) throws IOException {
        assertEquals(hosts, DryRun.hosts(withHostfile(lines, arguments)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a slots=2;b slots=1      | -n 4                    | room for 3. Start fewer, or add --oversubscribe
            a slots=1 max_slots=2    | -n 3 --oversubscribe    | max_slots allow 2
            a:2                      | -n 3 --nooversubscribe  | 3 ranks do not fit
            a;b                      | --host c                | c is not in the hostfile
            a;b slot=2               | -n 1                    | line 2: a host takes slots and max_slots
            a b                      | -n 1                    | one host on each line
            a:two                    | -n 1                    | not "two"
            a:2:3                    | -n 1                    | neither HOST:COUNT nor
            a,4                      | -n 1                    | "4" is no host name
            a:2 slots=3              | -n 1                    | given twice
            a slots=3 max_slots=2    | -n 1                    | above its max_slots
            ;# nothing               | -n 1                    | names no host
            n[1-999][1-999]          | -n 1                    | at most 65536 entries
            n[3-1]                   | -n 1                    | no range of numbers
            a:5000                   | -l                      | at most 4096 ranks
            """)
    void refusesWhatDoesNotFit(String lines, String arguments, String cause) throws IOException {
        DryRun.assertRefused(withHostfile(lines, arguments), cause);
    }

    @ParameterizedTest
    @ValueSource(strings = {"-v", "me@-v", "-l@a", "a;b", "a$b", "a/b", "a,-v"})
    void hostIsNeverAnOptionOrShellText(String host) {
        DryRun.assertRefused(DryRun.of("-hosts " + host + " true"), "is no host name");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void untidyHostfileReadsLikeACleanOne(String encoding) throws IOException {
        String text = "\uFEFF# Köln\r\n\r\n  a : 2 # two\r\n\tb\u00a0SLOTS = 1\t\rc";
        Path file = Files.writeString(folder.resolve("hosts"), text, Charset.forName(encoding));
        assertEquals("a a b c", DryRun.hosts(DryRun.of("-machinefile " + file + " true")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            n[09-10],login  | 2(x2),1 | true           | n09 n09 n10 n10 login
            r[1-2]n[1,3]    | 1(x4)   | true           | r1n1 r1n3 r2n1 r2n3
            n[1-2]          | 4(x2)   | -ppn 1 true    | n1 n2
            n[1-2]          | 2(x2)   | -n 3 true      | n1 n1 n2
            n[1-2]          | 2(x2)   | -host n2 true  | n2
            """)
    void takesTheSlurmAllocation(String nodes, String tasks, String arguments, String hosts) {
        assertEquals(hosts, DryRun.hosts(inAllocation(nodes, tasks, arguments)));
    }

    @Test
    void allocationIsCheckedAndNotExceeded() {
        DryRun.assertRefused(inAllocation("n[1-2]", "1(x2)", "-n 3 true"), "--oversubscribe");
        DryRun.assertRefused(inAllocation("n[1-2]", "1(x3)", "true"), "2 hosts have 3 counts");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --bind-to none                         | :
            -bind-to core                          | ' bound to 1 core:'
            -bind-to core:2                        | ' bound to 2 cores:'
            --map-by slot:PE=3                     | ' bound to 3 cores:'
            --map-by ppr:1:node:pe=2 -bind-to core | ' bound to 2 cores:'
            --bind-to=socket                       | ' bound to 1 package:'
            """)
    void binds(String arguments, String binding) {
        assertEquals(List.of("rank 0 on localhost" + binding + " true"), DryRun.lines(DryRun.of(arguments + " true")));
    }

    private Command withHostfile(String lines, String arguments) throws IOException {
        Path file = Files.writeString(folder.resolve("hosts"), lines.replace(';', '\n'));
        return DryRun.of("--hostfile " + file + " " + arguments + " true");
    }

    private static Command inAllocation(String nodes, String tasks, String arguments) {
        return DryRun.of(arguments).env("SLURM_JOB_NODELIST", nodes).env("SLURM_TASKS_PER_NODE", tasks);
    }

    @ParameterizedTest
    @CsvSource({"OMPI_MCA_orte_default_hostfile, ' slots='", "HYDRA_HOST_FILE, ':'", "I_MPI_HYDRA_HOST_FILE, ':'"})
    void takesTheHostfileOfMpiOperator(String variable, String separator, @TempDir Path folder) throws IOException {
        String file = Files.writeString(
                        folder.resolve("hostfile"), "w-0.job" + separator + "2\nw-1.job" + separator + "1\n")
                .toString();
        assertEquals("w-0.job w-0.job w-1.job", DryRun.hosts(DryRun.of("true").env(variable, file)));
        assertEquals("a", DryRun.hosts(DryRun.of("-hosts a true").env(variable, file)));
        DryRun.assertRefused(DryRun.of("true").env(variable, file + "-absent"), variable);
    }
}
