package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;

/** The default algorithms. */
final class Selection {
    private Selection() {}

    static String choose(Call call) {
        return Catalogue.names(call.collective()).getFirst();
    }
}
