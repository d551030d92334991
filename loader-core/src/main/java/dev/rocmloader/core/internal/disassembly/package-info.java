/** The disassembler of an installation, run in a worker process. */
package dev.rocmloader.core.internal.disassembly;
