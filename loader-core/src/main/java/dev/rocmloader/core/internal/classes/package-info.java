/** Writes classes that implement interfaces, and reaches into users' own types. */
package dev.rocmloader.core.internal.classes;
