/** Where the emulator joins the simulated driver and the installation's disassembler. */
package dev.rocmloader.emulator.internal.driver;
