; A busy ST: it rewrites the whole screen all the time, with a call, a shift and some arithmetic for every long word.

start:  moveq #1,d0
frame:  lea SCREEN,a0
        move.w #7999,d2
@long:  bsr mix
        eor.l d0,(a0)+
        dbra d2,@long
        bra frame

mix:    move.l d0,d1
        rol.l #3,d0
        add.l (a0),d1
        add.l d1,d0
        addq.w #1,d0
        rts
