; Shows the input in the border: 1 up, 2 down, 3 left, 4 right, 5 fire, and otherwise the last key's code, modulo 8.

        * = $0801
        !byte $0b, $08, 0, 0, $9e, '2', '0', '6', '1', 0, 0, 0
look:   jsr $ffe4
        beq +
        and #7
        sta key + 1
+       ldx #1
        sei
        lda #$ff
        sta $dc00
        lda $dc00
        cli
-       lsr
        bcc show
        inx
        cpx #6
        bne -
key:    ldx #0
show:   stx $d020
        jmp look
