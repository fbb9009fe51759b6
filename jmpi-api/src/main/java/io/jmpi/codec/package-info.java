/** The codecs that {@link io.jmpi.Codec} offers. They need no runtime, and are not exported. */
package io.jmpi.codec;
