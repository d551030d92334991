/** What a platform tells the doctor. */
package dev.rocmloader.hip.internal.checkup;
