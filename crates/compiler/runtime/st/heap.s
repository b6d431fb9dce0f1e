; The heap is the largest free block, less enough for the program's own calls of Malloc, such as for a second screen.
PETRI_HEAP_RESERVE = $18000

; fn petri_heap_start() -> *mut u8
petri_heap_start:
        movem.l d3/a2,-(sp)
        moveq   #-1,d0
        bsr     @malloc
        move.l  d0,d3
        lsr.l   #1,d0
        cmpi.l  #PETRI_HEAP_RESERVE,d0
        bls     @take
        move.l  #PETRI_HEAP_RESERVE,d0
@take:  sub.l   d0,d3
        move.l  d3,d0
        bsr     @malloc
        tst.l   d0
        beq     @done
        add.l   d0,d3
        move.l  d3,petri_heap_end+2
@done:  movem.l (sp)+,d3/a2
        rts
@malloc:
        move.l  d0,-(sp)
        move.w  #$48,-(sp)
        trap    #1
        addq.l  #6,sp
        rts

; fn petri_heap_end() -> usize
petri_heap_end:
        move.l  #0,d0
        rts
