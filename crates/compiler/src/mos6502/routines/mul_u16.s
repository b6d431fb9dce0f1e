; (A, X) times (Y, b1), in (A, X). It takes time by the length of the shorter factor.
; cells: b1 b0 a0 a1 copy
        cpx @b1
        bcs @ordered
        sty @a0
        ldy @b1
        sty @a1
        stx @b1
        sta @b0
        lda @a0
        bcc @cross
@ordered:
        sta @a0
        stx @a1
        sty @b0
@cross: ldx @b1                         ; only the low byte of a0 times b1 counts
        beq @low
        sta @copy
        lda #0
        beq @enter1
@add1:  clc
        adc @copy
@next1: asl @copy
@enter1:
        lsr @b1
        bcs @add1
        bne @next1
        tax
@low:   lda #0
        beq @enter2
@add2:  clc
        adc @a0
        tay
        txa
        adc @a1
        tax
        tya
@next2: asl @a0
        rol @a1
@enter2:
        lsr @b0
        bcs @add2
        bne @next2
        rts
