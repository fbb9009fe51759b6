package io.jmpi.tests.structure;

import static com.tngtech.archunit.base.DescribedPredicate.alwaysTrue;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noFields;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.tngtech.archunit.ArchConfiguration;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.util.Arrays;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the layering of docs/architecture.md. A rule that matches no class fails, so a rename cannot switch one off. */
class LayeringTest {
    private static final String API = "io.jmpi io.jmpi.spi io.jmpi.datatype io.jmpi.codec";
    private static final JavaClasses PRODUCT = product();

    private static JavaClasses product() {
        // The rules need only the names of the JDK's and the libraries' classes.
        ArchConfiguration.get().setResolveMissingDependenciesFromClassPath(false);
        return new ClassFileImporter()
                .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                .withImportOption(location -> !location.contains("/jmpi-suites/"))
                .importPackages("io.jmpi");
    }

    /** Each row names all that a module may use besides itself, the API and the JDK. Ranks load the first six. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            API                   | ''
            io.jmpi.jni           | ''
            io.jmpi.text          | org.apache.commons.io..
            io.jmpi.core..        | io.jmpi.jni io.jmpi.text com.sun.jna..
            io.jmpi.fabric..      | io.jmpi.core..
            io.jmpi.collectives.. | io.jmpi.core.schedule io.jmpi.core.settings io.jmpi.text com.google.gson..
            io.jmpi.launch..      | io.jmpi.core..
            io.jmpi.junit         | io.jmpi.launch org.junit.. org.opentest4j
            io.jmpi.bench..       | io.jmpi.text com.google.gson.. org.apache.commons.csv org.HdrHistogram
            io.jmpi.tune..        | io.jmpi.collectives.. io.jmpi.core.schedule io.jmpi.core.settings io.jmpi.text io.jmpi.core.trace com.google.gson..
            io.jmpi.cli..         | io.jmpi.core.. io.jmpi.text io.jmpi.launch.. io.jmpi.bench.. io.jmpi.tune.. picocli com.sun.source..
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
    @CsvSource(delimiter = '|', textBlock = """
            io.jmpi.core.schedule | io.jmpi.core.transport io.jmpi.core.shm io.jmpi.core.engine
            io.jmpi.core.transport io.jmpi.core.shm io.jmpi.fabric.. | io.jmpi.core.engine io.jmpi.core.comm io.jmpi.core.schedule
            io.jmpi.core.engine | io.jmpi.core.comm io.jmpi.core.runtime
            """)
    void algorithmsTransportsAndTheEngineStayApart(String users, String hidden) {
        noClasses()
                .that()
                .resideInAnyPackage(packages(users))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packages(hidden))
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

    /** Two classes point upwards: one asks the providers for their settings, one makes what is built on communicators. */
    @Test
    void coreHasNoCycles() {
        slices().matching("io.jmpi.core.(*)..")
                .should()
                .beFreeOfCycles()
                .ignoreDependency(name("io.jmpi.core.settings.CoreSettings"), alwaysTrue())
                .ignoreDependency(
                        name("io.jmpi.core.comm.Communicator"),
                        resideInAnyPackage("io.jmpi.core.file", "io.jmpi.core.pool", "io.jmpi.core.window"))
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
    @ValueSource(strings = {"openmpi", "mpj"})
    void olderApisUseOnlyThePublicOne(String api) throws IOException {
        try (JarFile jar = new JarFile(Checkout.file("jmpi-cli/target/compat/jmpi-compat-" + api + ".jar"))) {
            classes()
                    .should()
                    .onlyDependOnClassesThat()
                    .resideInAnyPackage(packages("JDK io.jmpi mpi mpjbuf io.jmpi.compat.."))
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
                .accessClassesThat(resideInAPackage("io.jmpi.core.engine"))
                .evaluate(PRODUCT)
                .hasViolation());
    }

    private static String[] packages(String words) {
        String all = words.replace("API", API).replace("JDK", "java.. javax.. com.sun.management org.jspecify..");
        return Arrays.stream(all.split(" ", -1)).filter(word -> !word.isEmpty()).toArray(String[]::new);
    }
}
