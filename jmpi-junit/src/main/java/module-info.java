import org.jspecify.annotations.NullMarked;

/** Multi-rank tests for JUnit 5: see {@link io.jmpi.junit.MpiTest}. */
@NullMarked
module io.jmpi.junit {
    requires static org.jspecify;
    requires io.jmpi.launch;
    requires java.management;
    requires transitive io.jmpi;
    requires transitive org.junit.jupiter.api;

    exports io.jmpi.junit;

    opens io.jmpi.junit to
            org.junit.platform.commons;
}
