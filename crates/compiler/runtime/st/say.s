; The runtime's ways of printing a panic, in half the bytes.

; fn petri_say(table: *const u8, number: u8)
petri_say:
        movea.l d0,a0
@find:  subq.b  #1,d1
        bcs     @get
@over:  tst.b   (a0)+
        bne     @over
        bra     @find
@piece: moveq   #$7f,d1
        and.b   d0,d1
        lea     petri_pieces(pc),a0
        bsr     @find
@next:  movea.l (sp)+,a0
@get:   move.b  (a0)+,d0
        beq     petri_said
        pea     (a0)
        bmi     @piece
        bsr     petri_put
        bra     @next

; fn petri_say_u32(number: u32). The quotient takes the dividend's place, and is said first.
petri_say_u32:
        moveq   #0,d1
        moveq   #31,d2
@bit:   add.l   d0,d0
        addx.b  d1,d1
        cmp.b   #10,d1
        bcs     @keep
        sub.b   #10,d1
        addq.l  #1,d0
@keep:  dbra    d2,@bit
        move.w  d1,-(sp)
        tst.l   d0
        beq     @last
        bsr     petri_say_u32
@last:  moveq   #'0',d0
        add.w   (sp)+,d0

; fn petri_put(byte: u8)
petri_put:
        move.b  d0,-(sp)
        cmp.b   #10,d0
        bne     @write
        moveq   #13,d0
        bsr     petri_put
@write: move.l  sp,d0
        moveq   #1,d1
        bsr     petri_write
        addq.l  #2,sp
petri_said:
        rts
