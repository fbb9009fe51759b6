/** The seam between the API and the runtime. Not for programs: it changes without notice. */
@NullMarked
package io.jmpi.spi;

import org.jspecify.annotations.NullMarked;
