// What an application gives to repeat.c, which times it.
#ifndef REPEAT_H
#define REPEAT_H

#include <stddef.h>

// Untimed, once.
void prepare(int side);

// One whole computation. Returns its number of iterations.
int compute(void);

// Prints the last computation's result, as the Java example does.
void report(void);

// Zeroed memory. Ends the job if there is none.
void *allocate(size_t count, size_t size);

#endif
