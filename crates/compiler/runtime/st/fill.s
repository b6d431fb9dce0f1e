; Long areas at even addresses, with `movem`. A size is a multiple of four, and no more than an ST has.

; fn petri_fill_many(to: *mut u32, pattern: u32, size: usize), from the end down
petri_fill_many:
        movem.l d3-d7/a2-a5,-(sp)
        movea.l d0,a0
        adda.l  d2,a0
        move.l  d1,d0
        move.l  d1,d3
        move.l  d1,d4
        move.l  d1,d5
        move.l  d1,d6
        move.l  d1,d7
        movea.l d1,a1
        movea.l d1,a2
        movea.l d1,a3
        movea.l d1,a4
        movea.l d1,a5
        divu    #4*48,d2
        bra     @count
@block: .rept 4
        movem.l d0-d1/d3-d7/a1-a5,-(a0)
        .endr
@count: dbra    d2,@block
        swap    d2
        lsr.w   #2,d2
        bra     @more
@long:  move.l  d1,-(a0)
@more:  dbra    d2,@long
        movem.l (sp)+,d3-d7/a2-a5
        rts
