; (A, X) shifted right by Y, which is at most 16, with its sign.
; cells: low
        cpy #8
        bcs @byte
        dey
        bmi @done
        sta @low
        txa
@next:  cmp #$80
        ror
        ror @low
        dey
        bpl @next
        tax
        lda @low
@done:  rts
@byte:  txa
        bcs @enter
@again: cmp #$80
        ror
        dey
@enter: cpy #9
        bcs @again
        ldx #0
        cmp #$80
        bcc @done
        dex
        rts
