; Between plain bytes and the raw ones on the disk, in which five bits stand for four.

; Puts PLAIN's five raw bytes at BUFFER and RAW_INDEX, going on in OTHER's page after the end of a page.
        .org $f6d0
encode_group:
        ldy #0
@byte:  lda PLAIN,y
        lsr
        lsr
        lsr
        lsr
        jsr @code
        lda PLAIN,y
        and #$0f
        jsr @code
        iny
        cpy #4
        bne @byte
        ldy RAW_INDEX
        ldx #0
@store: lda RAW,x
        sta (BUFFER),y
        iny
        bne @same
        lda OTHER+1
        sta BUFFER+1
@same:  inx
        cpx #5
        bne @store
        sty RAW_INDEX
        rts
; Shifts the code of a nibble into RAW. A bit behind the code marks its end.
@code:  tax
        lda codes,x
        sec
        rol
        asl
        asl
        asl
@bit:   rol RAW+4
        rol RAW+3
        rol RAW+2
        rol RAW+1
        rol RAW
        asl
        bne @bit
        rts

unpack_header:
        jsr borrow_buffer
        jsr decode_group
        lda PLAIN+1
        sta HEADER_SUM
        lda PLAIN+2
        sta HEADER_SECTOR
        lda PLAIN+3
        sta HEADER_TRACK
        jsr decode_group
        lda PLAIN
        sta HEADER_ID+1
        lda PLAIN+1
        sta HEADER_ID
return_buffer:
        lda OTHER
        sta BUFFER
        lda OTHER+1
        sta BUFFER+1
        rts

; Points BUFFER at RAW_HEADER until `return_buffer`.
borrow_buffer:
        lda BUFFER
        sta OTHER
        lda BUFFER+1
        sta OTHER+1
        lda #RAW_HEADER
        sta BUFFER
        lda #0
        sta BUFFER+1
        sta RAW_INDEX
        rts

        .org $f77f
codes:  .byte %01010, %01011, %10010, %10011, %01110, %01111, %10110, %10111
        .byte %01001, %11001, %11010, %11011, %01101, %11101, %11110, %10101

; Turns DATA_MARK, the buffer and DATA_SUM into 69 raw bytes at the top of OVERFLOW and 256 in the buffer.
        .org $f78f
encode_buffer:
        jsr point_other_at_buffer
        lda #>OVERFLOW
        sta BUFFER+1
        sta BUFFER_IS_RAW
        lda #$bb
        sta RAW_INDEX
        lda DATA_MARK
@group: sta PLAIN
        ldy PLAIN_INDEX
        ldx #1
@take:  lda (OTHER),y
        sta PLAIN,x
        iny
        inx
        cpx #4
        bne @take
        lda (OTHER),y           ; the next group starts with this, which encoding may overwrite
        pha
        iny
        sty PLAIN_INDEX
        jsr encode_group
        pla
        ldy PLAIN_INDEX
        bne @group
        sta PLAIN
        lda DATA_SUM
        sta PLAIN+1
        sty PLAIN+2
        sty PLAIN+3
        jmp encode_group

point_other_at_buffer:
        lda BUFFER+1
        sta OTHER+1
        lda #0
        sta BUFFER
        sta OTHER
        sta PLAIN_INDEX
        rts

; Decodes five bytes at BUFFER and RAW_INDEX into PLAIN, going on at NEXT_PAGE and NEXT_INDEX after the end of a page.
        .org $f7e6
decode_group:
        ldy RAW_INDEX
        .org $f7e8
        ldx #-5
@take:  lda (BUFFER),y
        sta RAW+5,x
        iny
        bne @same
        lda NEXT_PAGE
        sta BUFFER+1
        ldy NEXT_INDEX
@same:  inx
        bne @take
        sty RAW_INDEX
        lda RAW                 ; aaaaabbb bbcccccd ddddeeee efffffgg ggghhhhh
        lsr
        lsr
        lsr
        tax
        lda RAW+1
        asl
        rol RAW
        asl
        lda RAW
        rol
        jsr @join
        sta PLAIN
        lda RAW+1
        lsr
        and #$1f
        tax
        lda RAW+2
        ror
        lsr
        lsr
        lsr
        jsr @join
        sta PLAIN+1
        lda RAW+3
        asl
        lda RAW+2
        rol
        and #$1f
        tax
        lda RAW+3
        lsr
        lsr
        jsr @join
        sta PLAIN+2
        lda RAW+4
        lsr RAW+3
        ror
        lsr RAW+3
        ror
        lsr
        lsr
        lsr
        tax
        lda RAW+4
        jsr @join
        sta PLAIN+3
        ldy RAW_INDEX
        rts
@join:  and #$1f
        tay
        lda high_nibbles,x
        ora low_nibbles,y
        rts

; Undoes `encode_buffer`: the raw bytes are put in the order in which they are read, and decoded.
restore_buffer:
        ldy #$bb
@swap:  lda (BUFFER),y
        ldx OVERFLOW,y
        sta OVERFLOW,y
        txa
        sta (BUFFER),y
        iny
        bne @swap
        lda (BUFFER),y          ; each byte moves up by 69, round the page, which reaches them all
@carry: tax
        tya
        clc
        adc #69
        tay
        lda (BUFFER),y
        pha
        txa
        sta (BUFFER),y
        pla
        cpy #0
        bne @carry
        lda #$bb
        jmp decode_with_rest_at

        .org $f8a0
high_nibbles:
        .fill 9, $ff
        .byte $80, $00, $10, $ff, $c0, $40, $50, $ff, $ff, $20, $30, $ff, $f0, $60, $70
        .byte $ff, $90, $a0, $b0, $ff, $d0, $e0, $ff
low_nibbles:
        .fill 9, $ff
        .byte $08, $00, $01, $ff, $0c, $04, $05, $ff, $ff, $02, $03, $ff, $0f, $06, $07
        .byte $ff, $09, $0a, $0b, $ff, $0d, $0e, $ff

; Turns 256 raw bytes in the buffer and 69 in OVERFLOW into FOUND_MARK, the buffer and DATA_SUM.
        .org $f8e0
decode_buffer:
        lda #$ba
decode_with_rest_at:
        sta NEXT_INDEX
        lda #>OVERFLOW
        sta NEXT_PAGE
        jsr point_other_at_buffer
        sta RAW_INDEX
        sta BUFFER_IS_RAW
        jsr decode_group
        lda PLAIN
        sta FOUND_MARK
        ldy #0
@group: lda PLAIN+1
        sta (OTHER),y
        iny
        lda PLAIN+2
        sta (OTHER),y
        iny
        lda PLAIN+3
        sta (OTHER),y
        iny
        sty PLAIN_INDEX
        jsr decode_group
        ldy PLAIN_INDEX
        lda PLAIN
        sta (OTHER),y
        iny
        bne @group
        lda PLAIN+1
        sta DATA_SUM
        jmp return_buffer

; From HEADER_ID and its neighbours to RAW_HEADER.
        .org $f934
encode_header:
        jsr borrow_buffer
        lda HEADER_MARK
        sta PLAIN
        lda HEADER_SUM
        sta PLAIN+1
        lda HEADER_SECTOR
        sta PLAIN+2
        lda HEADER_TRACK
        sta PLAIN+3
        jsr encode_group
        lda HEADER_ID+1
        sta PLAIN
        lda HEADER_ID
        sta PLAIN+1
        lda #0
        sta PLAIN+2
        sta PLAIN+3
        jsr encode_group
        jmp return_buffer
