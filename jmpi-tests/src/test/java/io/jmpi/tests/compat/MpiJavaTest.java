package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What tells {@code --compat mpijava} from {@code --compat mpj}. */
@Tag("process")
class MpiJavaTest {
    private static final String MPJ = Checkout.file("jmpi-cli/target/compat/jmpi-compat-mpj.jar");

    /** Its arguments are those that MPJ Express's Init would strip on rank 0. */
    private static final String PROBING = "Probing 0 2 native";

    @TempDir
    static Path folder;

    @BeforeAll
    static void compile() throws IOException {
        compile(Checkout.file("jmpi-cli/target/compat/jmpi-compat-mpijava.jar"), "Probing", """
                import mpi.*;

                void main(String[] args) {
                    String[] own = MPI.Init(args);
                    var found = new ArrayList<String>();
                    for (String name : List.of("mpjdev.Comm", "mpjbuf.Buffer", "xdev.Device")) {
                        try {
                            found.add(Class.forName(name).getPackageName());
                        } catch (ClassNotFoundException _) {
                        }
                    }
                    // Reflection loads every class that a signature names.
                    Comm.class.getMethods();
                    byte[] packed = new byte[4];
                    MPI.COMM_WORLD.Pack(new int[] {MPI.COMM_WORLD.Rank()}, 0, 1, MPI.INT, packed, 0);
                    MPI.COMM_WORLD.Send(packed, 0, 4, MPI.PACKED, MPI.COMM_WORLD.Rank(), 6);
                    int tag = MPI.COMM_WORLD.Recv(packed, 0, 4, MPI.PACKED, MPI.ANY_SOURCE, MPI.ANY_TAG).tag;
                    int[] given = {1};
                    Object[] slot = {given};
                    MPI.COMM_WORLD.Allreduce(slot, 0, slot, 0, 1, MPI.OBJECT, new Op(new User_function() {
                        public void Call(Object from, int f, Object into, int i, int count, Datatype type) {
                            ((int[]) ((Object[]) into)[i])[0] += ((int[]) ((Object[]) from)[f])[0];
                        }
                    }, true));
                    tag *= given[0]; // only MPJ Express adds to the caller's object, and it runs alone here
                    Status[] none = Request.Testsome(new Request[] {MPI.REQUEST_NULL});
                    IO.println(args.length + " " + own.length + " " + found + " " + tag + " " + Arrays.toString(none));
                    MPI.Finalize();
                }
                """);
        compile(MPJ, "Express", """
                import mpjdev.*;
                import mpjdev.natmpjdev.Intracomm;

                void main(String[] args) {
                    mpi.MPI.Init(args);
                    throw new mpjbuf.IllegalArgumentException("unused");
                }
                """);
    }

    @Test
    void onlyMpjPutsArgumentsFirstAndHasItsOwnClasses() {
        Outcome mpiJava = jmpiexec("--compat mpijava -n 2 " + PROBING).assertSuccess();
        assertEquals("3 3 [] 6 null\n".repeat(2), mpiJava.stdout());
        assertFalse(mpiJava.stderr().contains("mpjdev"), mpiJava::toString);
        assertEquals(
                "6 3 [mpjdev, mpjbuf, xdev] 6 []\n",
                jmpiexec("--compat mpj " + PROBING).assertSuccess().stdout());
    }

    @Test
    void warnsOfMpjExpressOnTheProgramsClassPath() {
        Outcome outcome =
                jmpiexec("--compat mpijava -cp .:" + MPJ + " " + PROBING).assertSuccess();
        assertTrue(outcome.stderr().contains("skip three of its own arguments"), outcome::toString);
    }

    @Test
    void aProgramThatOnlyLooksForMpjExpressIsToldOfBoth() {
        String told = jmpiexec("-cp . " + PROBING).assertFailure().stderr();
        assertTrue(told.contains("add --compat mpj ") && told.contains("add --compat mpijava "), told);
    }

    @Test
    void aProgramThatUsesMpjExpressIsSentToMpj() {
        for (String form : new String[] {"Express", "Express.java"}) {
            Outcome outcome = jmpiexec("--compat mpijava " + form).assertFailure();
            assertTrue(outcome.stderr().contains("run it with --compat mpj"), outcome::toString);
        }
    }

    private static void compile(String jar, String name, String text) throws IOException {
        Path source = Files.writeString(folder.resolve(name + ".java"), text);
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertEquals(
                0,
                javac.run(
                        System.out,
                        System.err,
                        "-proc:none",
                        "-cp",
                        jar + ":" + Checkout.file("jmpi-cli/target/lib/jmpi-api.jar"),
                        source.toString()));
    }

    private static Outcome jmpiexec(String words) {
        return Command.jmpiexec(words.split(" ", -1)).directory(folder).run();
    }
}
