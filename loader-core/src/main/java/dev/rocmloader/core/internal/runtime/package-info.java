/** The one runtime of a process: which it is, how it is loaded, and child runtimes. */
package dev.rocmloader.core.internal.runtime;
