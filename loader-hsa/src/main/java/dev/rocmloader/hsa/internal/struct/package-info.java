/** Records as C structs. */
package dev.rocmloader.hsa.internal.struct;
