/** Ports, at which the leaders of two groups meet, outside the engine. */
package io.jmpi.fabric.port;
