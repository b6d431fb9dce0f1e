; fn petri_copy_many(to: *mut u32, from: *const u32, size: usize), upwards and with the rules of `petri_fill_many`
petri_copy_many:
        movem.l d3-d7/a2-a6,-(sp)
        movea.l d0,a0
        movea.l d1,a1
        divu    #2*48,d2
        bra     @count
@block: movem.l (a1)+,d0-d1/d3-d7/a2-a6
        movem.l d0-d1/d3-d7/a2-a6,(a0)
        movem.l (a1)+,d0-d1/d3-d7/a2-a6
        movem.l d0-d1/d3-d7/a2-a6,48(a0)
        lea     2*48(a0),a0
@count: dbra    d2,@block
        swap    d2
        lsr.w   #2,d2
        bra     @more
@long:  move.l  (a1)+,(a0)+
@more:  dbra    d2,@long
        movem.l (sp)+,d3-d7/a2-a6
        rts
