; The loops that move most of the bytes. They run with interrupts masked, and take their addresses from C64_TRANSFER:
; from, then to.

; Two of the KERNAL's pointers, which it uses only inside its own calls.
C64_FROM = $ac
C64_TO = $ae

c64_load_pointers:
        ldx #3
@next:  ldy C64_TRANSFER,x
        sty C64_FROM,x
        dex
        bpl @next
        rts

; Writes the addresses of four runs, A bytes apart, into the loads or stores of c64_copy_runs. X is 0 or 3 to choose.
c64_patch_runs:
        sta @step+1
        ldy #4
@next:  lda C64_FROM
        sta c64_copy_runs@loop+1,x
        clc
@step:  adc #0
        sta C64_FROM
        lda C64_FROM+1
        sta c64_copy_runs@loop+2,x
        adc #0
        sta C64_FROM+1
        txa
        adc #6
        tax
        dey
        bne @next
        lda @step+1
        rts

; fn c64_copy_runs(length: u8), which copies four times that many bytes, starting one past the addresses
c64_copy_runs:
        jsr c64_load_pointers
        ldx #0
        jsr c64_patch_runs
        ldx C64_TO
        stx C64_FROM
        ldx C64_TO+1
        stx C64_FROM+1
        ldx #3
        jsr c64_patch_runs
        tax
@loop:
        .rept 4
        lda $ffff,x
        sta $ffff,x
        .endr
        dex
        bne @loop
        rts

; fn c64_spread_line(): 40 bytes, one to each cell of a row
c64_spread_line:
        jsr c64_load_pointers
        lda C64_FROM
        ldx C64_FROM+1
        sta @left+1
        stx @left+2
        clc
        adc #20
        bcc @same
        inx
@same:  sta @right+1
        stx @right+2
        lda C64_TO
        ldx C64_TO+1
        clc
        adc #160
        bcc @near
        inx
@near:  sta C64_FROM
        stx C64_FROM+1
        ldx #19
@next:  ldy @cells,x
@left:  lda $ffff,x
        sta (C64_TO),y
@right: lda $ffff,x
        sta (C64_FROM),y
        dex
        bpl @next
        rts
@cells: .byte 0, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 136, 144, 152

; fn c64_expand_bits(rows: u8, clear: u8, set: u8): eight characters for each byte, a row of the matrix lower each time
c64_expand_bits:
        sta @rows
        cpx @first                      ; the table holds the four characters for each nibble, as four planes of 16
        bne @fill
        cpy @first+15
        beq @start
@fill:  stx C64_FROM
        sty C64_FROM+1
        ldx #63
@entry: txa
        lsr
        lsr
        lsr
        lsr
        tay
        txa
        and @masks,y
        cmp #1
        lda C64_FROM
        bcc @store
        lda C64_FROM+1
@store: sta @first,x
        dex
        bpl @entry
@start: jsr c64_load_pointers
        lda C64_FROM
        sta @row+1
        lda C64_FROM+1
        sta @row+2
        ldy #0
@row:   lda $ffff
        sta C64_FROM
        lsr
        lsr
        lsr
        lsr
        tax
        lda @first,x
        sta (C64_TO),y
        iny
        lda @first+16,x
        sta (C64_TO),y
        iny
        lda @first+32,x
        sta (C64_TO),y
        iny
        lda @first+48,x
        sta (C64_TO),y
        iny
        lda C64_FROM
        and #15
        tax
        lda @first,x
        sta (C64_TO),y
        iny
        lda @first+16,x
        sta (C64_TO),y
        iny
        lda @first+32,x
        sta (C64_TO),y
        iny
        lda @first+48,x
        sta (C64_TO),y
        iny
        inc @row+1
        bne @down
        inc @row+2
@down:  tya
        clc
        adc #32
        tay
        cpy #200                        ; five rows fit the index
        bcc @more
        lda C64_TO
        adc #199
        sta C64_TO
        bcc @top
        inc C64_TO+1
@top:   ldy #0
@more:  dec @rows
        bne @row
        rts
@rows:  .byte 0
@masks: .byte 8, 4, 2, 1
@first: .fill 64
