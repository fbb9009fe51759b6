package io.jmpi.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test method once on every rank of a job of its own. A parameter of type {@link io.jmpi.Comm} gets the world.
 *
 * {@snippet :
 * @MpiTest(ranks = 4)
 * void sumsRanks(Comm world) {
 *     assertEquals(6, world.allreduce(world.rank(), Op.SUM));
 * }
 * }
 *
 * <p>The first exception of any rank ends the job and is the test's failure. {@code @BeforeEach} and {@code @AfterEach}
 * run once, in JUnit's JVM, around the whole job. Ranks that are threads share the test instance, its fields and the
 * method's other arguments; see {@link #fork} for processes.
 *
 * <p>{@code Mpi.run} and {@code Mpi.init} take the test's ranks, so a test can call a program's {@code main}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
@Test
@ExtendWith(MpiTestExtension.class)
public @interface MpiTest {
    /** The number of ranks. */
    int ranks() default 2;

    /**
     * Makes each rank a process instead of a thread. Each then builds its own test instance with the constructor that
     * has no parameters, so it sees field initialisers but nothing that {@code @BeforeEach} or {@code @BeforeAll} did.
     * The method's other arguments are copied to it, and must be paths or serializable.
     */
    boolean fork() default false;

    /** Settings of the job, each as {@code name=value}. */
    String[] settings() default {};

    /** The job's deadline. Missing it fails the test, with the stack of every rank that was still running. */
    int timeoutSeconds() default 60;
}
