package io.jmpi.spi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Waits and tests on several requests. {@link Request} documents them. */
public final class RequestSets {
    private RequestSets() {}

    public static void awaitAll(@Nullable Request[] requests) {
        MpiException first = null;
        for (Request request : requests) {
            if (request == null) {
                continue;
            }
            try {
                request.await();
            } catch (MpiException e) {
                if (first == null) {
                    first = e;
                } else {
                    first.addSuppressed(e);
                }
                if (e.errorClass() == ErrorClass.INTERRUPTED) {
                    break;
                }
            }
        }
        if (first != null) {
            throw first;
        }
    }

    public static boolean testAll(@Nullable Request[] requests) {
        for (Request request : requests) {
            if (request instanceof RuntimeRequest each && !each.isOver()) {
                each.progress();
                if (!each.isOver()) {
                    return false;
                }
            }
        }
        awaitAll(requests);
        return true;
    }

    public static int any(@Nullable Request[] requests, boolean wait) {
        advance(requests, wait);
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] instanceof RuntimeRequest each && each.isActive() && each.isOver()) {
                each.await();
                return i;
            }
        }
        return -1;
    }

    /** A failure is thrown only by a call that has no success to report, so that no completion is lost. */
    public static int[] some(@Nullable Request[] requests, boolean wait) {
        advance(requests, wait);
        int[] indices = new int[requests.length];
        int found = 0;
        Request failed = null;
        for (int i = 0; i < requests.length; i++) {
            if (requests[i] instanceof RuntimeRequest each && each.isActive() && each.isOver()) {
                if (!each.hasFailed()) {
                    each.await();
                    indices[found++] = i;
                } else if (failed == null) {
                    failed = each;
                }
            }
        }
        if (found == 0 && failed != null) {
            failed.await();
        }
        return Arrays.copyOf(indices, found);
    }

    private static void advance(@Nullable Request[] requests, boolean wait) {
        for (Request request : requests) {
            if (request instanceof RuntimeRequest each && each.isActive()) {
                if (wait) {
                    each.awaitOneOf(requests);
                } else {
                    each.progress();
                }
                return;
            }
        }
    }
}
