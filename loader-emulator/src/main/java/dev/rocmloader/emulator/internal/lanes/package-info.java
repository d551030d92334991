/** A vector register's lanes, which are one number and a pattern for as long as that holds. */
package dev.rocmloader.emulator.internal.lanes;
