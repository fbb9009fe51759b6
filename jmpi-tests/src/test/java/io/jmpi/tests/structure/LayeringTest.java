package io.jmpi.tests.structure;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.conditions.ArchConditions.have;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.methods;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.jmpi.Comm;
import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the layering of docs/architecture.md. A rule that matches no class fails, so a rename cannot switch one off. */
class LayeringTest {
    private static final String API = "io.jmpi io.jmpi.spi io.jmpi.datatype io.jmpi.codec io.jmpi.patterns";
    private static final String CORE = "io.jmpi.core.";
    private static final JavaClasses PRODUCT = product();

    /** The packages of the core from the bottom up, each with all the others that it may use. */
    private static final Map<String, String> FLOORS = table("""
            settings  |
            memory    |
            reduce    | memory
            schedule  | settings
            bootstrap | settings
            transport | settings memory bootstrap
            profile   | settings schedule transport
            tuning    | settings schedule profile
            shm       | settings memory transport
            protocol  | memory transport
            progress  | memory transport shm protocol
            operation | settings memory reduce schedule transport shm protocol progress
            identity  | settings schedule transport profile protocol progress
            recovery  | settings bootstrap transport protocol progress operation identity
            codec     | memory protocol operation
            comm      | memory reduce schedule tuning shm protocol progress operation identity recovery codec
            window    | settings memory reduce schedule shm protocol progress operation comm
            file      | memory schedule protocol operation comm
            pool      | settings protocol progress operation codec comm
            dynamic   | settings bootstrap transport profile progress operation identity comm
            observe   | memory schedule transport protocol progress operation
            watch     | settings bootstrap transport protocol progress operation recovery observe
            runtime   | settings memory schedule bootstrap transport profile tuning shm protocol progress operation identity recovery comm window file pool dynamic observe watch
            """);

    private static Map<String, String> table(String rows) {
        Map<String, String> table = new LinkedHashMap<>();
        rows.lines().map(row -> row.split("\\|", -1)).forEach(cells -> table.put(cells[0].strip(), cells[1].strip()));
        return table;
    }

    private static JavaClasses product() {
        // The rules need only the names of the JDK's and the libraries' classes.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("/jmpi-suites/"))
                .importPackages("io.jmpi");
    }

    /** Each row names all that a module may use besides itself, the API and the JDK. Ranks load the first eight. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            API                   | ''
            io.jmpi.jni           | ''
            io.jmpi.text          | org.apache.commons.io..
            io.jmpi.core..        | io.jmpi.jni com.sun.jna..
            io.jmpi.fabric..      | io.jmpi.jni io.jmpi.core.settings io.jmpi.core.memory io.jmpi.core.bootstrap io.jmpi.core.transport
            io.jmpi.collectives.. | io.jmpi.core.schedule io.jmpi.core.settings io.jmpi.text com.google.gson..
            io.jmpi.trace         | io.jmpi.core.memory io.jmpi.core.observe io.jmpi.core.operation io.jmpi.core.protocol io.jmpi.core.schedule io.jmpi.core.settings
            io.jmpi.profile       | io.jmpi.core.profile io.jmpi.core.settings io.jmpi.text
            io.jmpi.launch..      | io.jmpi.core..
            io.jmpi.junit         | io.jmpi.launch org.junit.. org.opentest4j
            io.jmpi.bench..       | io.jmpi.text com.google.gson.. org.apache.commons.csv org.HdrHistogram
            io.jmpi.tune..        | io.jmpi.collectives.. io.jmpi.core.schedule io.jmpi.core.settings io.jmpi.profile io.jmpi.text io.jmpi.trace com.google.gson..
            io.jmpi.cli..         | io.jmpi.core.. io.jmpi.profile io.jmpi.text io.jmpi.trace io.jmpi.launch.. io.jmpi.bench.. io.jmpi.tune.. picocli com.sun.source..
            """)
    void modulesUseOnlyWhatIsBelowThem(String module, String used) {
        classes()
                .that()
                .resideInAnyPackage(packages(module))
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(packages(module + " " + used + " JDK API"))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @MethodSource("floors")
    void eachFloorUsesOnlyWhatItMay(String floor) {
        String[] used = (floor + " " + FLOORS.get(floor)).strip().split(" +", -1);
        noClasses()
                .that()
                .resideInAPackage(CORE + floor)
                .should()
                .dependOnClassesThat(resideInAPackage(CORE + "*")
                        .and(resideOutsideOfPackages(
                                Arrays.stream(used).map(CORE::concat).toArray(String[]::new))))
                .check(PRODUCT);
    }

    static Set<String> floors() {
        return FLOORS.keySet();
    }

    @Test
    void everyPackageOfTheCoreIsAFloorAboveThoseThatItUses() {
        Set<String> below = new HashSet<>(Set.of(""));
        FLOORS.forEach((floor, used) -> {
            assertTrue(below.containsAll(List.of(used.split(" +", -1))), floor);
            below.add(floor);
        });
        classes()
                .that()
                .resideInAPackage("io.jmpi.core..")
                .should()
                .resideInAnyPackage(FLOORS.keySet().stream().map(CORE::concat).toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void theProtocolHasNoLocksThreadsOrClocks() {
        noClasses()
                .that()
                .resideInAPackage(CORE + "protocol")
                .should()
                .dependOnClassesThat(resideInAnyPackage("java.util.concurrent..", "java.time..")
                        .or(belongToAnyOf(Thread.class, Random.class)))
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .check(PRODUCT);
        methods()
                .that()
                .areDeclaredInClassesThat()
                .resideInAPackage(CORE + "protocol")
                .should()
                .notHaveModifier(JavaModifier.SYNCHRONIZED)
                .check(PRODUCT);
    }

    @Test
    void onlyTheEngineTakesItsLock() {
        classes()
                .that()
                .haveFullyQualifiedName(CORE + "progress.EngineLock")
                .should()
                .onlyHaveDependentClassesThat()
                .haveNameMatching(".*\\.progress\\.Engine(Lock)?")
                .check(PRODUCT);
    }

    @Test
    void communicatorsHaveNoChainOfSuperclasses() {
        classes()
                .that()
                .implement(Comm.class)
                .should(have(describe(
                        "no superclass but Communicator",
                        (JavaClass type) -> type.getAllRawSuperclasses().stream()
                                .allMatch(above ->
                                        Set.of("Object", "Communicator").contains(above.getSimpleName())))))
                .check(PRODUCT);
    }

    @Test
    void onlyThePmixClientUsesJna() {
        noClasses()
                .that()
                .haveNameNotMatching("io\\.jmpi\\.core\\.bootstrap\\.(Libpmix|Pmix).*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"collectives", "bench", "tune", "cli"})
    void subpackagesHaveNoCycles(String module) {
        slices().matching("io.jmpi." + module + ".(*)..")
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    /** Ranks can be threads of one JVM. The two exceptions are a stateless service and a benchmark's sink. */
    @Test
    void nothingStaticChanges() {
        fields().that()
                .areStatic()
                .and()
                .areDeclaredInClassesThat()
                .resideOutsideOfPackage("io.jmpi.fabric.bindings")
                .and()
                .haveFullNameNotMatching(".*\\.(LocalReducer\\.installed|Yardstick\\.sink)")
                .should()
                .beFinal()
                .check(PRODUCT);
        noFields()
                .that()
                .areStatic()
                .should()
                .haveRawType(resideInAnyPackage("java.util.concurrent.atomic", "java.util.concurrent.locks"))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"openmpi", "mpijava", "mpj"})
    void olderApisUseOnlyThePublicOne(String api) throws IOException {
        try (JarFile jar = new JarFile(Checkout.file("jmpi-cli/target/compat/jmpi-compat-" + api + ".jar"))) {
            classes()
                    .should()
                    .onlyDependOnClassesThat()
                    .resideInAnyPackage(packages("JDK io.jmpi mpi mpjbuf mpjdev xdev io.jmpi.compat.."))
                    .check(new ClassFileImporter().importJar(jar));
        }
    }

    /** ArchUnit skips a class file that it cannot read, and rules would then pass on nothing but names. */
    @Test
    void seesCallsInsideMethods() {
        assertTrue(noClasses()
                .that()
                .resideInAPackage("io.jmpi.core.comm")
                .should()
                .accessClassesThat(resideInAPackage("io.jmpi.core.operation"))
                .evaluate(PRODUCT)
                .hasViolation());
    }

    private static String[] packages(String words) {
        String all = words.replace("API", API).replace("JDK", "java.. javax.. com.sun.management org.jspecify..");
        return Arrays.stream(all.split(" ", -1)).filter(word -> !word.isEmpty()).toArray(String[]::new);
    }
}
