package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.fabric.bindings.C;
import io.jmpi.jni.Epoll;
import java.lang.foreign.MemorySegment;

/** An epoll set of an eventfd and the provider's descriptor, if it has one. */
final class EpollSet implements WaitSet {
    private static final int WAKE = 0;
    private static final int TRAFFIC = 1;

    /** An event's data starts at offset 4 on x86-64 and at 8 elsewhere, so this int lies within it on all. */
    private static final int EVENT_TOKEN = 8;

    private static final int EVENT_BYTES = 16;

    private final Endpoint endpoint;
    private final boolean library;
    private final int providerDescriptor;
    private final int epoll;
    private final int wakeDescriptor;
    private final MemorySegment request;
    private final MemorySegment event;

    EpollSet(Domain domain, Endpoint endpoint) {
        this.endpoint = endpoint;
        library = endpoint.usesLibrary();
        providerDescriptor = domain.offer.signalsTraffic() ? endpoint.waitDescriptor() : -1;
        request = domain.allocate(EVENT_BYTES);
        event = domain.allocate(EVENT_BYTES);
        epoll = C.epoll_create1(C.EPOLL_CLOEXEC());
        wakeDescriptor = C.eventfd(0, C.EFD_CLOEXEC() | C.EFD_NONBLOCK());
        if (!control(C.EPOLL_CTL_ADD(), wakeDescriptor, C.EPOLLIN(), WAKE)
                || (providerDescriptor >= 0
                        && !control(C.EPOLL_CTL_ADD(), providerDescriptor, C.EPOLLONESHOT(), TRAFFIC))) {
            close();
            throw new MpiException(ErrorClass.OTHER, "cannot make an epoll set for libfabric; is ulimit -n too low?");
        }
    }

    @Override
    public boolean seesTraffic() {
        return providerDescriptor >= 0;
    }

    @Override
    public boolean mayWait() {
        return endpoint.mayWait();
    }

    @Override
    public void watchTraffic(boolean watched) {
        control(C.EPOLL_CTL_MOD(), providerDescriptor, (watched ? C.EPOLLIN() : 0) | C.EPOLLONESHOT(), TRAFFIC);
    }

    @Override
    public Event sleep(int millis) {
        int token = library
                ? Epoll.await(epoll, millis)
                : C.epoll_wait(epoll, event, 1, millis) > 0 ? event.get(JAVA_INT, EVENT_TOKEN) : -1;
        if (token != WAKE) {
            return token == TRAFFIC ? Event.TRAFFIC : Event.TIMEOUT;
        } else if (library) {
            Epoll.clear(wakeDescriptor);
        } else {
            C.eventfd_read(wakeDescriptor, event);
        }
        return Event.WAKE;
    }

    @Override
    public void wake() {
        if (library) {
            Epoll.signal(wakeDescriptor);
        } else {
            C.eventfd_write(wakeDescriptor, 1);
        }
    }

    private boolean control(int operation, int descriptor, int events, int token) {
        if (library) {
            return Epoll.control(epoll, operation, descriptor, events, token);
        }
        request.set(JAVA_INT, 0, events);
        request.set(JAVA_INT, EVENT_TOKEN, token);
        return C.epoll_ctl(epoll, operation, descriptor, request) == 0;
    }

    @Override
    public void close() {
        C.close(epoll);
        C.close(wakeDescriptor);
    }
}
