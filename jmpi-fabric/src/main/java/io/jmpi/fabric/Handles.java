package io.jmpi.fabric;

import io.jmpi.fabric.bindings.fi_ops_av;
import io.jmpi.fabric.bindings.fi_ops_cq;
import io.jmpi.fabric.bindings.fi_ops_fabric;
import io.jmpi.fabric.bindings.fi_ops_mr;
import io.jmpi.fabric.bindings.fi_ops_rma;
import io.jmpi.fabric.bindings.fi_ops_tagged;
import io.jmpi.fabric.bindings.fid_av;
import io.jmpi.fabric.bindings.fid_cq;
import io.jmpi.fabric.bindings.fid_domain;
import io.jmpi.fabric.bindings.fid_ep;
import io.jmpi.fabric.bindings.fid_fabric;
import java.lang.foreign.MemorySegment;

/** The objects of one endpoint, and their functions that {@link ProviderCalls} needs, looked up once. */
final class Handles {
    final MemorySegment fabric;
    final MemorySegment domain;
    final MemorySegment addresses;
    final MemorySegment queue;
    final MemorySegment endpoint;

    final MemorySegment send;
    final MemorySegment inject;
    final MemorySegment receive;
    final MemorySegment read;
    final MemorySegment write;
    final MemorySegment writeMessage;
    final MemorySegment readQueue;
    final MemorySegment tryWait;
    final MemorySegment insert;
    final MemorySegment register;

    Handles(
            MemorySegment fabric,
            MemorySegment domain,
            MemorySegment addresses,
            MemorySegment queue,
            MemorySegment endpoint) {
        this.fabric = fabric;
        this.domain = domain;
        this.addresses = addresses;
        this.queue = queue;
        this.endpoint = endpoint;
        send = fi_ops_tagged.send(fid_ep.tagged(endpoint));
        inject = fi_ops_tagged.inject(fid_ep.tagged(endpoint));
        receive = fi_ops_tagged.recv(fid_ep.tagged(endpoint));
        read = fi_ops_rma.read(fid_ep.rma(endpoint));
        write = fi_ops_rma.write(fid_ep.rma(endpoint));
        writeMessage = fi_ops_rma.writemsg(fid_ep.rma(endpoint));
        readQueue = fi_ops_cq.read(fid_cq.ops(queue));
        tryWait = fi_ops_fabric.trywait(fid_fabric.ops(fabric));
        insert = fi_ops_av.insert(fid_av.ops(addresses));
        register = fi_ops_mr.reg(fid_domain.mr(domain));
    }
}
