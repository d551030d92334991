/** What JUnit's launcher finds by itself. */
package dev.rocmloader.junit.internal;
