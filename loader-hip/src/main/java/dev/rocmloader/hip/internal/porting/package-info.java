/**
 * Makes CUDA source mean on AMD's chips what it means on NVIDIA's, and maps the names of the two.
 */
package dev.rocmloader.hip.internal.porting;
