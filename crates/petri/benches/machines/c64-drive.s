; Before another C64 guest: code for the drive that reads the disk without rest, and shows each byte on the serial bus.

drive:  lda #@end-@command
        ldx #<@command
        ldy #>@command
        jsr $ffbd
        lda #15
        tay
        ldx #8
        jsr $ffba
        jsr $ffc0
        jmp start

; It runs where it arrives, in the drive's buffer for commands.
@command:
        .byte "M-E", $05, $02
        sei
        lda #$ee                ; read, and let each byte set V
        sta $1c0c
        lda $1c00
        ora #$04                ; the motor
        sta $1c00
@byte:  bvc @byte
        clv
        lda $1c01
        and #$0a
        sta $1800
        bvc @byte
        bvs @byte
@end:
