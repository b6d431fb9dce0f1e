; A times X, in (A, X). The product's low byte fills the place of X's bits as they leave.
; cells: factor bits
        sta @factor
        txa
        lsr
        sta @bits
        lda #0
        ldx #8
@round: bcc @shift
        clc
        adc @factor
@shift: ror
        ror @bits
        dex
        bne @round
        tax
        lda @bits
        rts
