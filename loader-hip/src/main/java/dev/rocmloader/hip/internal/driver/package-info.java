/** One device of either platform, as the engine sees it. */
package dev.rocmloader.hip.internal.driver;
