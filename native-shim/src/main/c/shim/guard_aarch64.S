// The guard for AArch64. It uses x9 to x11, x16 and x17, which carry no arguments.
#include "guard.h"

#define FUNCTION(name) .balign 16; .globl name; .hidden name; .type name, %function; name:
#define LOAD(register, variable) adrp register, variable; ldr register, [register, :lo12:variable]
#define COPY_ERRNO(from, to) \
        mrs x9, tpidr_el0; LOAD(x10, from); ldr w11, [x9, x10]; LOAD(x10, to); str w11, [x9, x10]

        .text
FUNCTION(guard_stub)
        adr x16, . + GUARD_BLOCK
        ldr x17, [x16, 8]
        br x17
        brk 0

// x16 points at the slot.
FUNCTION(guard_enter)
        .cfi_startproc
        ldr x17, [x16]
        mrs x9, tpidr_el0
        LOAD(x10, guard_ctype_offset)
        ldr x9, [x9, x10]
        cbz x9, 1f
        br x17
1:      stp x29, x30, [sp, -224]!
        .cfi_def_cfa_offset 224
        .cfi_offset x29, -224
        .cfi_offset x30, -216
        mov x29, sp
        stp x0, x1, [sp, 16]
        stp x2, x3, [sp, 32]
        stp x4, x5, [sp, 48]
        stp x6, x7, [sp, 64]
        stp x8, x17, [sp, 80]
        stp q0, q1, [sp, 96]
        stp q2, q3, [sp, 128]
        stp q4, q5, [sp, 160]
        stp q6, q7, [sp, 192]
        bl guard_prepare_thread
        ldp x0, x1, [sp, 16]
        ldp x2, x3, [sp, 32]
        ldp x4, x5, [sp, 48]
        ldp x6, x7, [sp, 64]
        ldp x8, x17, [sp, 80]
        ldp q0, q1, [sp, 96]
        ldp q2, q3, [sp, 128]
        ldp q4, q5, [sp, 160]
        ldp q6, q7, [sp, 192]
        ldp x29, x30, [sp], 224
        .cfi_def_cfa_offset 0
        .cfi_restore x29
        .cfi_restore x30
        br x17
        .cfi_endproc

// Calls rather than jumps, to copy errno afterwards. The stack arguments must move with the frame.
FUNCTION(guard_enter_with_errno)
        .cfi_startproc
        stp x29, x30, [sp, -16]!
        mov x29, sp
        .cfi_def_cfa x29, 16
        .cfi_offset x29, -16
        .cfi_offset x30, -8
        add x9, x29, 16 + GUARD_STACK_ARGUMENTS
2:      ldp x10, x11, [x9, -16]!
        stp x10, x11, [sp, -16]!
        sub x10, x9, x29
        cmp x10, 16
        b.ne 2b
        COPY_ERRNO(guard_host_errno_offset, guard_errno_offset)
        bl guard_enter
        COPY_ERRNO(guard_errno_offset, guard_host_errno_offset)
        mov sp, x29
        ldp x29, x30, [sp], 16
        .cfi_def_cfa sp, 0
        ret
        .cfi_endproc

FUNCTION(guard_thread_pointer)
        mrs x0, tpidr_el0
        ret

        .section .note.GNU-stack, "", %progbits
