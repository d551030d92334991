package dev.rocmloader.benchmarks.emulator;

import java.util.List;

/**
 * A launch of a kernel of kernels.cl, on a grid with the same size along each axis.
 *
 * @param times how often it is launched before the wait
 * @param results how many words the kernel's first parameter gets
 * @param arguments those after it: integers, floats, and arrays of floats
 */
record Launch(
    String kernel,
    int axes,
    int blocks,
    int block,
    int times,
    int results,
    List<Object> arguments) {}
