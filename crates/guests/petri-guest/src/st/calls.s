; The ways into TOS, the ways back from it, and the two loops that move most of the pixels.

; fn st_trap(words, count, number) -> d0, where the words are a call as it lies on the stack
st_trap:
        movem.l a2-a3,-(sp)             ; TOS may change a2
        movea.l sp,a3
        movea.l d0,a0
        adda.w  d1,a0
        adda.w  d1,a0
        bra.s   @next
@push:  move.w  -(a0),-(sp)
@next:  dbra    d1,@push
        cmpi.b  #13,d2
        beq.s   @bios
        bhi.s   @xbios
        trap    #1
        bra.s   @done
@bios:  trap    #13
        bra.s   @done
@xbios: trap    #14
@done:  movea.l a3,sp
        movem.l (sp)+,a2-a3
        rts

; fn st_sleep(), until the next interrupt
st_sleep:
        move.w  sr,d0
        stop    #$2300
        move.w  d0,sr
        rts

; fn st_copy_words(to, from, count)
st_copy_words:
        movea.l d0,a0
        movea.l d1,a1
        cmpi.w  #40,d2
        bcs.s   @short
        movem.l d3-d7/a2-a4,-(sp)
        subi.w  #40,d2
@line:  movem.l (a1)+,d0-d1/d3-d7/a2-a4
        movem.l d0-d1/d3-d7/a2-a4,(a0)
        movem.l (a1)+,d0-d1/d3-d7/a2-a4
        movem.l d0-d1/d3-d7/a2-a4,40(a0)
        lea     80(a0),a0
        subi.w  #40,d2
        bcc.s   @line
        addi.w  #40,d2
        movem.l (sp)+,d3-d7/a2-a4
@short: add.w   d2,d2
        neg.w   d2
        jmp     @end(pc,d2.w)
        .rept 39
        move.w  (a1)+,(a0)+
        .endr
@end:   rts

; fn st_double_longs(to, from, count, table): each long becomes four words, on two lines
st_double_longs:
        movem.l d3/a2,-(sp)
        movea.l d0,a1
        movea.l d1,a2
        bra.s   @next
@long:  moveq   #0,d0
        move.b  (a2)+,d0
        add.w   d0,d0
        move.l  0(a0,d0.w),d1           ; only its upper half counts
        moveq   #0,d0
        move.b  (a2)+,d0
        add.w   d0,d0
        move.w  0(a0,d0.w),d1
        moveq   #0,d0
        move.b  (a2)+,d0
        add.w   d0,d0
        move.l  0(a0,d0.w),d3
        moveq   #0,d0
        move.b  (a2)+,d0
        add.w   d0,d0
        move.w  0(a0,d0.w),d3
        move.l  d1,(a1)+
        move.l  d3,(a1)+
        movem.l d1/d3,72(a1)
        lea     152(a1),a1
@next:  dbra    d2,@long
        movem.l (sp)+,d3/a2
        rts
