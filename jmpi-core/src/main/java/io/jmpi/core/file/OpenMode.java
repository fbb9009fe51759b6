package io.jmpi.core.file;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.nio.file.LinkOption;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What a file's open options mean. */
record OpenMode(Set<OpenOption> options) {
    boolean has(OpenOption option) {
        return options.contains(option);
    }

    /** READ with APPEND only reads, as in MPI. */
    boolean writes() {
        return has(WRITE) || (has(APPEND) && !has(READ));
    }

    boolean reads() {
        return has(READ) || !writes();
    }

    void check() {
        for (OpenOption option : options) {
            if (!(option instanceof StandardOpenOption || option instanceof LinkOption)) {
                throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, "option " + option + " is not supported");
            }
        }
        for (OpenOption option : List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING)) {
            if (has(option) && !writes()) {
                throw new MpiException(ErrorClass.ARG, "option " + option + " needs WRITE");
            }
        }
        if (has(APPEND) && has(TRUNCATE_EXISTING)) {
            throw new MpiException(ErrorClass.ARG, "options APPEND and TRUNCATE_EXISTING contradict each other");
        }
    }

    /** A number that is equal on two ranks if their options are. */
    @SuppressWarnings("EnumOrdinal") // compared within one job only
    long fingerprint() {
        long bits = 0;
        for (OpenOption option : options) {
            bits |= option instanceof StandardOpenOption standard ? 2L << standard.ordinal() : 1;
        }
        return bits;
    }

    /** The options of one rank's descriptor, without those that the ranks carry out together. */
    Set<OpenOption> forDescriptor(boolean creator) {
        Set<OpenOption> own = new HashSet<>(options);
        own.removeAll(Set.of(APPEND, TRUNCATE_EXISTING, DELETE_ON_CLOSE));
        if (!creator) {
            own.removeAll(Set.of(CREATE, CREATE_NEW));
        }
        own.add(writes() ? WRITE : READ);
        return own;
    }
}
