; (A, X) / (Y, upper). The quotient takes the dividend's place, and the remainder the divisor's.
; cells: upper lower low high
        sta @low
        stx @high
        sty @lower
        txa
        ldx #8
        ldy @upper
        bne @long
        cmp @lower
        bcs @both
        sty @high                       ; the high byte is all remainder
        bcc @second
@both:  tya
        asl @high
@first: rol
        cmp @lower
        bcc @keep1
        sbc @lower
@keep1: rol @high
        dex
        bne @first
        ldx #8
@second:
        asl @low
@next:  rol
        bcs @fits
        cmp @lower
        bcc @keep2
@fits:  sbc @lower
        sec
@keep2: rol @low
        dex
        bne @next
        tay
        lda @low
        ldx @high
        rts

; The quotient is one byte, and the remainder grows in (high, A).
@long:  lda #0
        asl @low
@round: rol @high
        rol
        cmp @upper
        bcc @keep3
        bne @subtract
        ldy @high
        cpy @lower
        bcc @keep3
@subtract:
        tay
        lda @high
        sbc @lower
        sta @high
        tya
        sbc @upper
@keep3: rol @low
        dex
        bne @round
        sta @upper
        ldy @high
        lda @low
        rts
