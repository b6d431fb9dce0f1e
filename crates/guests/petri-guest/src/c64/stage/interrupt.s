; A stage's parts of the interrupt in `raster.s`.

        .macro c64_call_from site, routine
        lda #<\routine
        sta c64_raster_interrupt@\site+1
        lda #>\routine
        sta c64_raster_interrupt@\site+2
        .endm

; It leaves at the start of a group, and if the next entry is more than three lines away. An `rts` stands before it.
        .macro c64_slot number
        lda C64_SPRITE_COLOURS,x
        bmi *-4
        sta $d027+\number
        lda C64_SPRITE_POINTERS,x
        sta $c3f8+\number
        lda C64_SPRITE_YS,x
        sta $d001+2*\number
        lda C64_SPRITE_XS,x
        sta $d000+2*\number
        lda C64_SPRITE_X_HIGHS,x
        sta $d010
        lda C64_SPRITE_MULTICOLOURS,x
        sta $d01c
        lda C64_SPRITE_PRIORITIES,x
        sta $d01b
        inx
@wait:  lda C64_SPRITE_LINES,x
        sec
        sbc $d012
        bcc @next
        cmp #3
        bcc @wait
        rts
@next:
        .endm

        .macro c64_eight_stores first, step
        lda #0
        sta \first
        lda #0
        sta \first+\step
        lda #0
        sta \first+2*\step
        lda #0
        sta \first+3*\step
        lda #0
        sta \first+4*\step
        lda #0
        sta \first+5*\step
        lda #0
        sta \first+6*\step
        lda #0
        sta \first+7*\step
        .endm

; It takes 24 bytes.
        .macro c64_first_sprite number
        lda C64_SPRITE_POINTERS+\number,x
        sta $c3f8+\number
        lda C64_SPRITE_COLOURS+\number,x
        sta $d027+\number
        lda C64_SPRITE_XS+\number,x
        sta $d000+2*\number
        lda C64_SPRITE_YS+\number,x
        sta $d001+2*\number
        .endm

; Changes the page of each store of a sprite's pointer.
        .macro c64_aim_pointers number
        sta c64_slot_\number+13
        sta c64_start_stage_frame@eight+5+24*\number
        sta c64_load_group@pointers+4+5*\number
        sta c64_panel_split@pointers+2+3*\number
        .endm

; fn c64_start_stage(), with no sprites. It starts the second CIA's timer B in step with the lines, and finds what that
; shows at the earliest that `c64_await_border` can look.
c64_start_stage:
        c64_call_from load, c64_load_sprites
        c64_call_from panel, c64_panel_split
        c64_call_from stage, c64_start_stage_frame
        lda #62
        ldx $02a6
        bne @pal
        lda #64
@pal:   sta $dd06
        lda #0
        sta $dd07
        sta @most+1
        ldx #8
@border:
        cpx $d012
        bne @border
        php
        sei
        ldy #$11
@first: cpx $d012
        bcs @first
        sty $dd0f
@line:  inx
@wait:  cpx $d012
        bcs @wait
        nop
        nop
        nop
        lda $dd06
@most:  cmp #0
        bcc @less
        sta @most+1
@less:  cpx #40
        bcc @line
        plp
        lda @most+1
        clc
        adc #C64_BORDER_PHASE
        sta c64_await_border@phase+1
        rts
C64_BORDER_PHASE = 44

; Below the picture, with the page of the sprites' pointers in A.
c64_start_stage_frame:
        cmp @eight+5
        beq @same
        c64_aim_pointers 0
        c64_aim_pointers 1
        c64_aim_pointers 2
        c64_aim_pointers 3
        c64_aim_pointers 4
        c64_aim_pointers 5
        c64_aim_pointers 6
        c64_aim_pointers 7
@same:  lsr C64_STAGE_IS_FRESH
        bcs @fresh
        inc PETRI_DROPPED_FRAMES
        bne @fresh
        inc PETRI_DROPPED_FRAMES+1
@fresh: lda C64_STAGE_BACKGROUNDS
        sta $d021
        lda C64_PANEL_MODE
        and #$10
        beq @sprites
        lda C64_STAGE_BACKGROUNDS+1
        sta $d022
        lda C64_STAGE_BACKGROUNDS+2
        sta $d023
@sprites:
        lda C64_SPRITE_OFFSET
        sta c64_raster_interrupt@offset+1
        ldx C64_SPRITE_LIST
        stx C64_SHOWN_LIST
        lda C64_SPRITE_X_HIGHS+7,x
        sta $d010
        lda C64_SPRITE_MULTICOLOURS+7,x
        sta $d01c
        lda C64_SPRITE_PRIORITIES+7,x
        sta $d01b
@eight:
        c64_first_sprite 0
        c64_first_sprite 1
        c64_first_sprite 2
        c64_first_sprite 3
        c64_first_sprite 4
        c64_first_sprite 5
        c64_first_sprite 6
        c64_first_sprite 7
        txa
        clc
        adc #8
        sta C64_NEXT_SPRITE
        rts

; Gives entry X to its sprite, and then those that follow it closely, in 70 cycles each. Leaves the next entry in X.
c64_load_sprites:
        lda C64_SPRITE_COLOURS,x
        bpl @single
        jmp c64_load_group
@single:
        ldy c64_doubles,x
        lda @slots,y
        sta @go+1
        lda @slots+1,y
        sta @go+2
        jsr c64_await_entry
@go:    jmp c64_slot_0
@slots: .word c64_slot_0, c64_slot_1, c64_slot_2, c64_slot_3, c64_slot_4, c64_slot_5, c64_slot_6, c64_slot_7
        rts
c64_slot_0:
        c64_slot 0
c64_slot_1:
        c64_slot 1
c64_slot_2:
        c64_slot 2
c64_slot_3:
        c64_slot 3
c64_slot_4:
        c64_slot 4
c64_slot_5:
        c64_slot 5
c64_slot_6:
        c64_slot 6
c64_slot_7:
        c64_slot 7
        jmp c64_slot_0

c64_await_entry:
        lda C64_SPRITE_LINES,x
        bit $d011
        bmi @late
@wait:  cmp $d012
        bcs @wait
@late:  rts

; Up to eight entries that cannot be loaded one by one in time. Their lines can be set while the sprites before still show,
; which takes 6 lines. The rest is then put into the operands below, in 9 more, and written in 162 cycles from the last
; line of those sprites on. Sprites that are not in the group get what they have already.
c64_load_group:
        lda C64_SPRITE_GROUPS,x
        pha
        and #$7f
        sta @lines_end+1
        sta @rest_end+1
        sec
        sbc #8
        sta @again+1
        jsr c64_await_entry
        ldx @again+1
@lines: ldy c64_doubles,x
        lda C64_SPRITE_YS,x
        sta $d001,y
        inx
@lines_end:
        cpx #0
        bne @lines
        pla
        bmi @again
        rts
@again: ldx #0
@rest:  ldy c64_fives,x
        lda C64_SPRITE_POINTERS,x
        sta @pointers+1,y
        lda C64_SPRITE_XS,x
        sta @xs+1,y
        lda C64_SPRITE_COLOURS,x
        sta @colours+1,y
        inx
@rest_end:
        cpx #0
        bne @rest
        lda C64_SPRITE_X_HIGHS-1,x
        sta @highs+1
        lda C64_SPRITE_MULTICOLOURS-1,x
        sta @modes+1
        lda C64_SPRITE_PRIORITIES-1,x
        sta @priorities+1
        lda C64_SPRITE_YS-9,x
        clc
        adc #20
@wait:  cmp $d012
        bcs @wait
@pointers:
        c64_eight_stores $c3f8, 1
@xs:    c64_eight_stores $d000, 2
@highs: lda #0
        sta $d010
@modes: lda #0
        sta $d01c
@priorities:
        lda #0
        sta $d01b
@colours:
        c64_eight_stores $d027, 1
        rts

; The gap above the panel if X is 1, and else its end. Y is the split's number.
;
; An invalid mode is black. With a scroll of 7 from there on, the panel starts at one line whatever came before. The text's
; matrix, whose sprites have no pixels, cuts the sprites off. If the last line is a bad one it still needs its own matrix, so
; they are emptied a little earlier.
c64_panel_split:
        dex
        bne @end
        tya
        clc
        adc C64_SHOWN_LIST
        tax
        lda $d018
        tay
        and #$0f
        ora #$40
        sta @text+1
        lda C64_SPLIT_DELAYS,x
        sta @delay+1
        beq @text
        lda C64_PANEL_LINE
        sbc #3                          ; and the borrow
@wait:  cmp $d012
        bcs @wait
        lda #C64_EMPTY_SHAPE
@pointers:
        sta $c3f8
        sta $c3f9
        sta $c3fa
        sta $c3fb
        sta $c3fc
        sta $c3fd
        sta $c3fe
        sta $c3ff
        bne @delay
@text:  ldy #0
@delay: lda #0
        ldx C64_PANEL_LINE
        jsr c64_await_border
        lda #$77
        sta $d011
        lda #$46
        sta $d018
        lda #$17                        ; leaving the bitmap shows one of its bytes, so go to the invalid text mode
        sta $d016
        lda #$57
        sta $d011
        lda #0
        sta $d021
        rts
@end:   lda #$17
        sta $d011
        lda C64_PANEL_MODE
        sta $d016
        and #$10
        beq @done
        lda C64_PANEL_MODE+1
        sta $d022
        lda C64_PANEL_MODE+2
        sta $d023
@done:  rts

; fn c64_await_frame(count: u8) -> u16 waits while the count of frames is this one, and returns the rounds of 12 cycles.
c64_await_frame:
        ldx #0
        ldy #0
        beq @test
@round: iny
        bne @test
        inx
@test:  cmp C64_FRAMES
        beq @round
        tya
        rts

; fn c64_await_lull() waits while sprites or a split are so near that masking interrupts would make them late.
c64_await_lull:
        ldx C64_NEXT_SPRITE
        lda C64_SPRITE_LINES,x
        cmp #255
        beq @split
        adc c64_raster_interrupt@offset+1
        sec
        sbc $d012
        cmp #4
        bcc c64_await_lull
@split: ldx C64_NEXT_SPLIT
        lda C64_SPLIT_KINDS,x
        beq @done                       ; the frame's own can be late
        lda C64_SPLIT_LINES,x
        sbc $d012
        cmp #5
        bcc c64_await_lull
@done:  rts

; For each entry, multiples of its sprite's number.
c64_doubles:
        .rept 10
        .byte 0, 2, 4, 6, 8, 10, 12, 14
        .endr
c64_fives:
        .rept 9
        .byte 0, 5, 10, 15, 20, 25, 30, 35
        .endr
