/** Finding out why a machine has no usable GPU. */
package dev.rocmloader.hip.internal.doctor;
