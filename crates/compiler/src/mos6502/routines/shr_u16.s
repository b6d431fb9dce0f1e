; (A, X) shifted right by Y, which is at most 16.
; cells: high
        cpy #8
        bcc @bits
        tya
        sbc #8
        tay
        txa
        ldx #0
@bits:  dey
        bmi @done
        stx @high
@next:  lsr @high
        ror
        dey
        bpl @next
        ldx @high
@done:  rts
