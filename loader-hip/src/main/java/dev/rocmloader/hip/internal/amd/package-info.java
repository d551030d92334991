/** AMD's platform: its devices, and what the machine must have for them. */
package dev.rocmloader.hip.internal.amd;
