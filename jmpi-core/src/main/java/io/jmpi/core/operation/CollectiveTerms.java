package io.jmpi.core.operation;

/** What the ranks of a collective call must agree on, in full. It is put into words only if it is asked for. */
public interface CollectiveTerms {
    String name();

    boolean isBlocking();

    CallNote noteFor(int member);
}
