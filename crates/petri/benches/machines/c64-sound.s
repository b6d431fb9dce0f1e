; A sawtooth, a pulse and noise, two of them through the filter, before another C64 guest.

sound:  ldx #24
@next:  lda @registers,x
        sta $d400,x
        dex
        bpl @next
        jmp start
@registers:
        .byte $45, $1d, 0, 0, $21, 0, $f0
        .byte $a2, $0e, 0, 5, $41, 0, $f0
        .byte 0, $30, 0, 0, $81, 0, $80
        .byte 0, $50, $a3, $1f
