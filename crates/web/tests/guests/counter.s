; Counts its starts in a file, and then shows the count in the border.

COUNT = $c000

        * = $0801
        !byte $0b, $08, 0, 0, $9e, '2', '0', '6', '1', 0, 0, 0
        lda #0
        sta COUNT
        sta $d020
        sta $fb
        lda #>COUNT
        sta $fc
        jsr choose
        lda #0
        jsr $ffd5
        inc COUNT
        jsr choose
        lda #$fb
        ldx #<(COUNT + 1)
        ldy #>(COUNT + 1)
        jsr $ffd8
        lda COUNT
        sta $d020
        jmp *

choose: lda #4
        ldx #<name
        ldy #>name
        jsr $ffbd
        ldx #8
        ldy #1
        jmp $ffba
name:   !text "@0:N"
