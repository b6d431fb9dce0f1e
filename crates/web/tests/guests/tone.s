; A triangle of 440 Hz on a PAL machine.

        * = $0801
        !byte $0b, $08, 0, 0, $9e, '2', '0', '6', '1', 0, 0, 0
        lda #<7493
        sta $d400
        lda #>7493
        sta $d401
        lda #$f0
        sta $d406
        lda #15
        sta $d418
        lda #$11
        sta $d404
        jmp *
