package io.jmpi.tune.replay;

/** What stands in a draft. A delay becomes a line of the script, or nothing, once all ranks' times are known. */
sealed interface DraftLine permits Line, HostDelays.Delay {}
