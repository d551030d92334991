/**
 * The types of kernels' parameters: reading them from each place that has them, and comparing them.
 */
package dev.rocmloader.target.internal.types;
