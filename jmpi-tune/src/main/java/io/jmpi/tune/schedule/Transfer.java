package io.jmpi.tune.schedule;

import java.util.List;

/**
 * One message in one step: that of CPU {@code origin}, passed from one CPU to another.
 *
 * @param path the routers on the way, both ends included
 */
public record Transfer(int origin, int from, int to, List<Integer> path) {}
