@ load_three_words(r0 from, r1 turns): loads them `turns` times, at least 1. Clobbers r1-r3 and r12.
.section .iwram.load_three_words, "ax", %progbits
.arm
.balign 4
.global load_three_words
.type load_three_words, %function
load_three_words:
    ldm     r0, {r2, r3, r12}
    subs    r1, r1, #1
    bne     load_three_words
    bx      lr
.size load_three_words, . - load_three_words
