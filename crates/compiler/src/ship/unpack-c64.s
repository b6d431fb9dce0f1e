; Moves the stream up, out of the way of what it becomes, and unpacks it from the cassette buffer.
; The stream's format is in squeeze.rs. STREAM_BYTES, MOVED and ENTRY are given.

BITS = $02
TO = $fb
FROM = $fd
COUNT = $ac

        .byte $0b, $08, 10, 0, $9e, "2061", 0, 0, 0
        sei
        lda #$34                        ; RAM at every address
        sta 1
        ldx #unpacker_end-unpacker
@park:  lda unpacker-1,x
        sta PARKED-1,x
        dex
        bne @park
        ldy #(STREAM_BYTES+255)>>8
@page:  dex
@load:  lda stream+STREAM_BYTES-256,x
@store: sta MOVED+STREAM_BYTES-256,x
        txa
        bne @page
        dec @load+2
        dec @store+2
        dey
        bne @page
        lda #$80
        sta BITS
        lda #$01
        sta TO
        lda #$08
        sta TO+1
        jmp PARKED

PARKED = $0334
SHIFT = PARKED-unpacker
unpacker:
@block: jsr @gamma+SHIFT                ; Y is 0 between the routines
        beq @literals
@literal:
        jsr @byte+SHIFT
        jsr @put+SHIFT
@literals:
        dex
        bne @literal
        dec COUNT
        lda COUNT
        cmp #$ff
        bne @literal
        jsr @gamma+SHIFT
        txa
        beq @done
        dex
        stx FROM+1
        jsr @byte+SHIFT
        eor #$ff
        clc
        adc TO
        sta FROM
        lda TO+1
        sbc FROM+1
        sta FROM+1
        jsr @gamma+SHIFT
        jsr @again+SHIFT
@copy:  jsr @again+SHIFT
        dex
        bne @copy
        dec COUNT
        lda COUNT
        cmp #$ff
        bne @copy
        beq @block
@done:  lda #$37
        sta 1
        cli
        jmp ENTRY

; A number, as a loop counts it down: X, and then so many more times 256 as COUNT says. Sets the zero flag.
@gamma: lda #1
        sty COUNT
@more:  jsr @bit+SHIFT
        bcc @whole
        jsr @bit+SHIFT
        rol
        rol COUNT
        bcc @more
@whole: tax
        bne @part
        dec COUNT
@part:  tya
        rts

@bit:   asl BITS
        bne @got
        pha
        jsr @byte+SHIFT
        rol
        sta BITS
        pla
@got:   rts

@byte:  lda MOVED
        inc @byte+SHIFT+1
        bne @same
        inc @byte+SHIFT+2
@same:  rts

@again: lda (FROM),y
        inc FROM
        bne @put
        inc FROM+1
@put:   sta (TO),y
        inc TO
        bne @near
        inc TO+1
@near:  rts
unpacker_end:
stream:
