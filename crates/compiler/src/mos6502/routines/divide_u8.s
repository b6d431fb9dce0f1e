; A / X. The quotient goes to A, and the remainder to X. The quotient fills the dividend's place as that empties.
; cells: bits divisor
        asl
        sta @bits
        stx @divisor
        lda #0
        ldx #8
@round: rol
        cmp @divisor
        bcc @keep
        sbc @divisor
@keep:  rol @bits
        dex
        bne @round
        tax
        lda @bits
        rts
