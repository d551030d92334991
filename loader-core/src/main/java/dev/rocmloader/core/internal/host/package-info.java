/** The JVM and the operating system around us: settings, the log, threads and temporary files. */
package dev.rocmloader.core.internal.host;
