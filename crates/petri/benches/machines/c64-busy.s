; A busy C64: a multicolour bitmap that the main program rewrites all the time, and a raster interrupt every 24 lines
; that moves all eight sprites down, changes two colours, reads the collisions and writes to the SID.

start:  sei
        lda #$35
        sta $01
        lda #$7f
        sta $dc0d
        lda $dc0d
        lda #$3b
        sta $d011
        lda #$18
        sta $d016
        sta $d018
        ldx #7
@sprite:
        txa
        ora #$80                ; their shapes are in the bitmap too
        sta $07f8,x
        dex
        bpl @sprite
        stx $d015
        lda #$55
        sta $d01c
        lda #$33
        sta $d01d
        lda #$0f
        sta $d01b
        lda #<raster
        sta $fffe
        lda #>raster
        sta $ffff
        lda #40
        sta $d012
        lda #1
        sta $d01a
        cli
frame:  lda #$20
        sta $fc
        ldy #0
        sty $fb
@byte:  lda ($fb),y
        adc $fd
        rol $fd
        eor $fb
        adc #$6b
        sta ($fb),y
        iny
        bne @byte
        inc $fc
        bit $fc
        bvc @byte
        jmp frame

raster: pha
        txa
        pha
        lda $d012
        clc
        adc #6
        ldx #14
@y:     sta $d001,x
        dex
        dex
        bpl @y
        adc #18
        cmp #240
        bcc @next
        lda #40
@next:  sta $d012
        inc $fe
        lda $fe
        ldx #14
@x:     sta $d000,x
        adc #29
        dex
        dex
        bpl @x
        sta $d401
        inc $d020
        inc $d021
        lda $d01e
        asl $d019
        pla
        tax
        pla
        rti
