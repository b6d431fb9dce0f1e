PETRI_DEBUG_OUTPUT = $d7fe
PETRI_SCREEN_OUTPUT = $e716
PETRI_QUOTE_MODE = $d4

; fn petri_write(text: *const u8, length: u8), for a length above 0. The screen gets as much as PETSCII has.
petri_write:
        sta @next+1
        stx @next+2
        sty @end+1
        ldy #0
@next:  lda $ffff,y
        sta PETRI_DEBUG_OUTPUT
        ldx #@shown-@missing
@find:  cmp @missing-1,x
        beq @replace
        dex
        bne @find
        cmp #' '
        bcc @skip
        cmp #$c0                        ; the first byte of any other character
        bcc @ascii
        lda #'?'
@ascii: cmp #$7f
        bcs @skip
        cmp #'a'
        bcs @lower
        cmp #'A'
        bcc @show
        cmp #'Z'+1
        bcs @show
        tax
        lda $d018                       ; capitals of their own only in the set with lower case
        lsr
        lsr
        txa
        bcc @show
        ora #$80
        bne @show
@lower: and #$5f
        bne @show
@replace:
        lda @shown-1,x
@show:  php
        jsr PETRI_SCREEN_OUTPUT
        plp
        lda #0
        sta PETRI_QUOTE_MODE
@skip:  iny
@end:   cpy #0
        bne @next
        rts
@missing:
        .byte 10, "_{}|\~`"
@shown: .byte 13, $a4, "()", $dd, "/-'"

; fn petri_mask_interrupts() -> u8, the old status register
petri_mask_interrupts:
        php
        sei
        pla
        rts

; fn petri_restore_interrupts(state: u8)
petri_restore_interrupts:
        pha
        plp
        rts
