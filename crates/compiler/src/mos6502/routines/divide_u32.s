; (A, X, Y, q3) / (d0 to d3). The quotient takes the dividend's place, and the remainder the divisor's.
; The dividend's bytes leave at q3, one at a time, and the quotient's come in at q0.
; cells: q3 d0 d1 d2 d3 q0 q1 q2 r0 r1 r2 r3 bytes
        sta @q0
        stx @q1
        sty @q2
        lda #0
        sta @r0
        sta @r1
        sta @r2
        sta @r3
        lda #4
        sta @bytes
@byte:  ldx @q3
        lda @q2
        sta @q3
        lda @q1
        sta @q2
        lda @q0
        sta @q1
        cpx @d0                         ; a whole byte comes down at once while the divisor does not fit
        lda @r0
        sbc @d1
        lda @r1
        sbc @d2
        lda @r2
        tay
        sbc @d3
        bcs @bits
        sty @r3
        lda @r1
        sta @r2
        lda @r0
        sta @r1
        stx @r0
        lda #0
        sta @q0
@done:  dec @bytes
        bne @byte
        lda @r0
        sta @d0
        lda @r1
        sta @d1
        lda @r2
        sta @d2
        lda @r3
        sta @d3
        lda @q0
        ldx @q1
        ldy @q2
        rts

@bits:  txa
        asl
        sta @q0
        ldx #8
        lda @d2
        ora @d3
        bne @long
        lda @r1
@short: rol @r0
        rol
        bcs @subtract
        cmp @d1
        bcc @keep1
        bne @subtract
        ldy @r0
        cpy @d0
        bcc @keep1
@subtract:
        tay
        lda @r0
        sbc @d0
        sta @r0
        tya
        sbc @d1
        sec
@keep1: rol @q0
        dex
        bne @short
        sta @r1
@back:  beq @done

@long:  rol @r0
        rol @r1
        rol @r2
        rol @r3
        lda @r0
        cmp @d0
        lda @r1
        sbc @d1
        lda @r2
        sbc @d2
        tay
        lda @r3
        sbc @d3
        bcc @keep2
        sta @r3
        sty @r2
        lda @r0
        sbc @d0
        sta @r0
        lda @r1
        sbc @d1
        sta @r1
        sec
@keep2: rol @q0
        dex
        bne @long
        beq @back
