/** What emulated kernels cost, in counts that do not depend on the host. */
package dev.rocmloader.emulator;
