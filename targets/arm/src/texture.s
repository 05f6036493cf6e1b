@ One run of Brush::fill, for a picture of one byte to a pixel. One source serves the ARM9 in ARM
@ state and the Cortex-M4 in Thumb-2, and it is inlined in the loop over rows.
@
@ It fills `count` pixels from `out`, at least one and at any address, from `spot` in steps of
@ `step`. It changes those three, `a`, `b` and the flags. About 8 cycles a pixel on the ARM9 and 10
@ on the M4, or 4 more with holes.
.syntax unified
.if {HOLES}
2:  and     {a}, {spot}, {mask}
    orr     {a}, {a}, {a}, lsl #{FRACTION}
    lsr     {a}, {a}, #2 * {FRACTION}
    ldrb    {a}, [{texels}, {a}]
    add     {spot}, {spot}, {step}
    add     {out}, {out}, #1
    ldrb    {b}, [{inks}, {a}]
    cmp     {a}, #0
    it      ne
    strbne  {b}, [{out}, #-1]
    subs    {count}, {count}, #1
    bne     2b
.else
    lsrs    {count}, {count}, #1
    bcc     2f
    and     {a}, {spot}, {mask}
    orr     {a}, {a}, {a}, lsl #{FRACTION}
    lsr     {a}, {a}, #2 * {FRACTION}
    ldrb    {a}, [{texels}, {a}]
    add     {spot}, {spot}, {step}
    ldrb    {a}, [{inks}, {a}]
    strb    {a}, [{out}], #1
    beq     3f
2:  .irp is_last, 0, 0, 0, 1
    and     {a}, {spot}, {mask}
    add     {spot}, {spot}, {step}
    and     {b}, {spot}, {mask}
    orr     {a}, {a}, {a}, lsl #{FRACTION}
    orr     {b}, {b}, {b}, lsl #{FRACTION}
    .if {THUMB}
    lsr     {a}, {a}, #2 * {FRACTION}
    lsr     {b}, {b}, #2 * {FRACTION}
    add     {spot}, {spot}, {step}
    subs    {count}, {count}, #1
    ldrb    {a}, [{texels}, {a}]
    ldrb    {b}, [{texels}, {b}]
    ldrb    {a}, [{inks}, {a}]
    ldrb    {b}, [{inks}, {b}]
    .else
    ldrb    {a}, [{texels}, {a}, lsr #2 * {FRACTION}]
    ldrb    {b}, [{texels}, {b}, lsr #2 * {FRACTION}]
    add     {spot}, {spot}, {step}          @ a loaded byte takes two cycles to arrive
    ldrb    {a}, [{inks}, {a}]
    ldrb    {b}, [{inks}, {b}]
    subs    {count}, {count}, #1
    .endif
    strb    {a}, [{out}], #1
    strb    {b}, [{out}], #1
    .if \is_last
    bne     2b
    .else
    beq     3f
    .endif
    .endr
3:
.endif
