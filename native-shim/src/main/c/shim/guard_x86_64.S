// The guard for x86-64. It uses r10, r11 and xmm15, which carry no arguments.
#include "guard.h"

#define FUNCTION(name) .balign 16; .globl name; .hidden name; .type name, @function; name:

        .text
FUNCTION(guard_stub)
0:      lea 0b + GUARD_BLOCK(%rip), %r11
        jmp *8(%r11)
        .org guard_stub + GUARD_STUB, 0xcc

// r11 points at the slot.
FUNCTION(guard_enter)
        .cfi_startproc
        mov guard_ctype_offset(%rip), %r10
        cmpq $0, %fs:(%r10)
        je 1f
        jmp *(%r11)
1:      .irp r, rdi, rsi, rdx, rcx, r8, r9, rax, r11
        push %\r
        .cfi_adjust_cfa_offset 8
        .endr
        sub $136, %rsp
        .cfi_adjust_cfa_offset 136
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movups %xmm\n, 16 * \n(%rsp)
        .endr
        call guard_prepare_thread
        .irp n, 0, 1, 2, 3, 4, 5, 6, 7
        movups 16 * \n(%rsp), %xmm\n
        .endr
        add $136, %rsp
        .cfi_adjust_cfa_offset -136
        .irp r, r11, rax, r9, r8, rcx, rdx, rsi, rdi
        pop %\r
        .cfi_adjust_cfa_offset -8
        .endr
        jmp *(%r11)
        .cfi_endproc

// Calls rather than jumps, to copy errno afterwards. The stack arguments must move with the frame.
FUNCTION(guard_enter_with_errno)
        .cfi_startproc
        push %rbp
        .cfi_def_cfa_offset 16
        .cfi_offset %rbp, -16
        mov %rsp, %rbp
        .cfi_def_cfa_register %rbp
        sub $GUARD_STACK_ARGUMENTS, %rsp
        mov $GUARD_STACK_ARGUMENTS, %r10d
2:      movups (%rbp, %r10), %xmm15
        movups %xmm15, -16(%rsp, %r10)
        sub $16, %r10
        jnz 2b
        mov guard_host_errno_offset(%rip), %r10
        movd %fs:(%r10), %xmm15
        mov guard_errno_offset(%rip), %r10
        movd %xmm15, %fs:(%r10)
        call guard_enter
        mov guard_errno_offset(%rip), %r10
        movd %fs:(%r10), %xmm15
        mov guard_host_errno_offset(%rip), %r10
        movd %xmm15, %fs:(%r10)
        leave
        .cfi_def_cfa %rsp, 8
        ret
        .cfi_endproc

FUNCTION(guard_thread_pointer)
        mov %fs:0, %rax
        ret

        .section .note.GNU-stack, "", @progbits
