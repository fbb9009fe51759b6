package io.jmpi.launch.remote;

import io.jmpi.launch.pmi.HostPmi;
import io.jmpi.launch.remote.Frame.Kind;

/** Takes what an agent cannot answer itself to the launcher. */
record PmiUplink(Relay relay) implements HostPmi.Upstream {
    @Override
    public void request(int rank, String line) {
        relay.send(new Frame(Kind.PMI, rank, line));
    }

    @Override
    public void fence(String batch) {
        relay.send(new Frame(Kind.FENCE, 0, batch));
    }

    @Override
    public void failed(String cause) {
        relay.send(new Frame(Kind.FAILED, 1, cause));
    }
}
