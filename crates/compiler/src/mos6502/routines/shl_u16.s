; (A, X) shifted left by Y, which is at most 16.
; cells: high
        cpy #8
        bcc @bits
        tax
        tya
        sbc #8
        tay
        lda #0
@bits:  dey
        bmi @done
        stx @high
@next:  asl
        rol @high
        dey
        bpl @next
        ldx @high
@done:  rts
