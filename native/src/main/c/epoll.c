/* The twin of the system calls in io.jmpi.fabric.EpollSet. */
#include "natives.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

NATIVE_OF(Epoll, jboolean, control, jint epoll, jint operation, jint descriptor, jint events, jint token) {
  struct epoll_event event = {.events = events, .data.u32 = token};
  return epoll_ctl(epoll, operation, descriptor, &event) == 0;
}

NATIVE_OF(Epoll, jint, await, jint epoll, jint millis) {
  struct epoll_event event;
  return epoll_wait(epoll, &event, 1, millis) > 0 ? (jint)event.data.u32 : -1;
}

NATIVE_OF(Epoll, void, signal, jint descriptor) { eventfd_write(descriptor, 1); }

NATIVE_OF(Epoll, void, clear, jint descriptor) {
  eventfd_t count;
  eventfd_read(descriptor, &count);
}
