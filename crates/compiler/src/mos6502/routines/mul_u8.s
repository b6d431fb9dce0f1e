; A times X, in A. It ends when no bits of X are left.
; cells: factor bits
        sta @factor
        stx @bits
        lda #0
        beq @enter
@add:   clc
        adc @factor
@next:  asl @factor
@enter: lsr @bits
        bcs @add
        bne @next
        rts
