; (A, X, Y, a3) times (b0 to b3), in (A, X, Y, a3), from the top bit of b down. The sum is in A and s1 to s3.
; What the later rounds would shift out is never worked out, so each byte of b has a loop of its own width.
; cells: a3 b0 b1 b2 b3 a0 a1 a2 s1 s2 s3
        sta @a0
        stx @a1
        sty @a2
        lda #0
        sta @s1
        sta @s2
        ldx #8
        ldy @b3
        bne @one
        ldy @b2
        bne @two
        ldy @b1
        bne @three
        beq @four
@one:   asl
        asl @b3
        bcc @next1
        clc
        adc @a0
@next1: dex
        bne @one
        ldx #8
@two:   asl
        rol @s1
        asl @b2
        bcc @next2
        clc
        adc @a0
        tay
        lda @s1
        adc @a1
        sta @s1
        tya
@next2: dex
        bne @two
        ldx #8
@three: asl
        rol @s1
        rol @s2
        asl @b1
        bcc @next3
        clc
        adc @a0
        tay
        lda @s1
        adc @a1
        sta @s1
        lda @s2
        adc @a2
        sta @s2
        tya
@next3: dex
        bne @three
        ldx #8
@four:  asl
        rol @s1
        rol @s2
        rol @s3
        asl @b0
        bcc @next4
        clc
        adc @a0
        tay
        lda @s1
        adc @a1
        sta @s1
        lda @s2
        adc @a2
        sta @s2
        lda @s3
        adc @a3
        sta @s3
        tya
@next4: dex
        bne @four
        ldx @s3
        stx @a3
        ldx @s1
        ldy @s2
        rts
