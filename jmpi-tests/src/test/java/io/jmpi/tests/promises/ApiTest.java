package io.jmpi.tests.promises;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** Programs that were written against a released API still compile and link. */
class ApiTest {
    static final List<String> MODULES =
            List.of("jmpi-api", "jmpi-junit", "jmpi-compat/openmpi", "jmpi-compat/mpijava", "jmpi-compat/mpj");
    private static final Pattern EXPORT_TO_ALL = Pattern.compile("exports\\s+([\\w.]+)\\s*;");

    @ParameterizedTest
    @FieldSource("MODULES")
    void keepsWhatWasReleased(String module, @TempDir Path folder) throws Exception {
        String baseline = "api/" + module.replace('/', '-') + ".txt";
        List<String> current = listing(module);
        assertEquals(List.of(), ApiBreaks.between(Released.lines(baseline), current, folder));
        if (Released.RENEWING) {
            Released.write(baseline, current);
        }
    }

    /** Each case edits the first match in a copy of the released listing. An empty verdict is "no break". */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            method barrier | method fence | io.jmpi.Comm.barrier: METHOD_REMOVED
            method hostName ()Ljava/lang/String; | method hostName ()I | io.jmpi.Comm.hostName: METHOD_RETURN_TYPE_CHANGED
            method abort (I)V public,abstract | method abort (I)V public,abstract throws=java/io/IOException | io.jmpi.Comm.abort: METHOD_NOW_THROWS_CHECKED_EXCEPTION
            Ljava/lang/String;Ljava/lang/Long;> | Ljava/lang/String;Ljava/lang/Byte;> | GENERICS_CHANGED
            field SUM | field ADD | io.jmpi.Op.SUM: FIELD_REMOVED
            ANY_SOURCE I public,static,final value= | ANY_SOURCE I public,static,final value=1 | CONSTANT_CHANGED
            type io/jmpi/TaskException | type io/jmpi/TaskFailure | io.jmpi.TaskException: CLASS_REMOVED
            method encode | method more ()V public,abstract~method encode | io.jmpi.Codec.more: METHOD_ADDED_TO_INTERFACE
            method encode | method more ()V public~method encode | ''
            method barrier | method more ()V public,abstract~method barrier | ''
            """)
    void tellsABreakFromAnAddition(String from, String to, String verdict, @TempDir Path folder) throws IOException {
        List<String> released = Released.lines("api/jmpi-api.txt");
        String text = String.join("\n", released);
        assertTrue(text.contains(from), from);
        List<String> changed = text.replaceFirst(Pattern.quote(from), to.replace('~', '\n'))
                .lines()
                .toList();
        List<String> breaks = ApiBreaks.between(released, changed, folder);
        assertTrue(
                verdict.isEmpty() ? breaks.isEmpty() : breaks.stream().anyMatch(each -> each.endsWith(verdict)),
                breaks::toString);
    }

    @ParameterizedTest
    @FieldSource("MODULES")
    void namesNoInternalType(String module) throws Exception {
        Pattern internal = Pattern.compile("io/jmpi/(?!junit/)[a-z]");
        assertEquals(
                List.of(),
                listing(module).stream().filter(internal.asPredicate()).toList());
    }

    /** A compact source file imports all of java.base, and {@code import module io.jmpi} must not make a name ambiguous. */
    @Test
    void sharesNoNameWithJavaBase() throws Exception {
        List<String> clashes = new ArrayList<>();
        for (String module : List.of("jmpi-api", "jmpi-junit")) {
            listing(module).stream()
                    .filter(line -> line.startsWith("type "))
                    .map(line -> line.replaceFirst("type \\S*/(\\S+) .*", "$1"))
                    .filter(ApiTest::isInJavaBase)
                    .forEach(clashes::add);
        }
        assertEquals(List.of(), clashes);
        assertTrue(isInJavaBase("Type"));
    }

    private static boolean isInJavaBase(String simpleName) {
        Module base = Object.class.getModule();
        for (ModuleDescriptor.Exports export : base.getDescriptor().exports()) {
            Class<?> type = Class.forName(base, export.source() + "." + simpleName);
            if (!export.isQualified() && type != null && Modifier.isPublic(type.getModifiers())) {
                return true;
            }
        }
        return false;
    }

    private static List<String> listing(String module) throws IOException, URISyntaxException {
        String declaration = Files.readString(Checkout.root().resolve(module + "/src/main/java/module-info.java"));
        Set<String> exported = EXPORT_TO_ALL
                .matcher(declaration)
                .results()
                .map(match -> match.group(1))
                .collect(Collectors.toSet());
        Path classes = switch (module) {
            case "jmpi-api" -> locationOf(Mpi.class);
            case "jmpi-junit" -> locationOf(MpiTest.class);
            default -> Checkout.root().resolve("jmpi-cli/target/compat/" + module.replace('/', '-') + ".jar");
        };
        return ApiListing.of(classes, exported);
    }

    private static Path locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
