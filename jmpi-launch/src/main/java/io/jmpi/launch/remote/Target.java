package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;

/**
 * A host, and the way by which its parent is to reach it.
 *
 * @param host its number
 * @param end the hosts below it have the numbers between the two
 * @param address where its agent listens, or empty
 * @param timeoutSeconds how long either end of the link may be silent
 * @param limitSeconds how long the agent may take to answer first
 */
record Target(
        int host,
        int end,
        String name,
        Way way,
        Shell shell,
        String address,
        boolean fromLauncher,
        int timeoutSeconds,
        int limitSeconds) {
    enum Way {
        /** Start an agent through the shell. */
        START,
        /** Call the agent at its address. */
        CALL,
        /** Do that from the agent's own host, through the shell. */
        BRIDGE
    }

    Frame toFrame(Kind kind) {
        Fields.Writer out = new Fields.Writer().add(end, name, way, shell.name());
        out.addList(shell.command()).addList(shell.unset()).add(shell.header());
        return new Frame(
                kind,
                host,
                out.add(address, fromLauncher, timeoutSeconds, limitSeconds).bytes());
    }

    static Target of(Frame frame) {
        Fields.Reader in = new Fields.Reader(frame);
        return new Target(
                frame.number(),
                in.number(),
                in.word(),
                Way.valueOf(in.word()),
                new Shell(in.word(), in.list(), in.list(), in.word()),
                in.word(),
                in.flag(),
                in.number(),
                in.number());
    }
}
