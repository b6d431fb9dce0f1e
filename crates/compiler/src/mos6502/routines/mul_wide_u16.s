; (A, X) times (Y, b1), in (A, X, Y, b1). The sum is in (middle, A), and its low bits fill b's place as b's bits leave.
; A factor of one byte takes half the time.
; cells: b1 b0 a0 a1 middle
        cpx #0
        bne @ordered
        sty @a0
        ldy @b1
        sty @a1
        stx @b1
        sta @b0
        bcs @start
@ordered:
        sta @a0
        stx @a1
        sty @b0
@start: lda #0
        sta @middle
        ldx #8
        lsr @b0
@low:   bcc @shift1
        tay
        lda @middle
        clc
        adc @a0
        sta @middle
        tya
        adc @a1
@shift1:
        ror
        ror @middle
        ror @b0
        dex
        bne @low
        ldx @b1
        bne @second
        tay
        ldx @middle
        lda @b0
        rts
@second:
        ldx #8
        lsr @b1
@high:  bcc @shift2
        tay
        lda @middle
        clc
        adc @a0
        sta @middle
        tya
        adc @a1
@shift2:
        ror
        ror @middle
        ror @b1
        dex
        bne @high
        ldx @b1
        sta @b1
        ldy @middle
        lda @b0
        rts
