; Moves itself and the stream to the top of its memory, unpacks the program's file over itself, and does what Pexec would.
; The stream's format is in squeeze.rs. TEXT, DATA, BSS, MOVED and BYTES are given; the last is even.

start:  lea     start(pc),a1
        movea.l a1,a0
        adda.l  #BYTES,a0
        movea.l a0,a2
        adda.l  #MOVED,a2
        lea     @unpack(pc),a3
@move:  move.w  -(a0),-(a2)
        cmpa.l  a3,a0
        bne.s   @move
        movea.l a1,a3
        jmp     (a2)

@unpack:
        lea     @stream(pc),a0
        moveq   #-128,d2
@block: bsr     @gamma
        bra.s   @literals
@literal:
        move.b  (a0)+,(a1)+
@literals:
        subq.w  #1,d0
        bne.s   @literal
        bsr     @gamma
        subq.w  #1,d0
        cmpi.w  #255,d0
        beq.s   @relocate
        lsl.w   #8,d0
        move.b  (a0)+,d0
        lea     -1(a1),a2
        suba.l  d0,a2
        bsr     @gamma
@copy:  move.b  (a2)+,(a1)+
        dbra    d0,@copy
        bra.s   @block

@relocate:
        movea.l a3,a0
        adda.l  #TEXT+DATA,a0
        movea.l a0,a4
        move.l  a3,d1
        move.l  (a0)+,d0
        beq.s   @clear
        lea     0(a3,d0.l),a2
        moveq   #0,d0
@fix:   add.l   d1,(a2)
@step:  move.b  (a0)+,d0
        beq.s   @clear
        adda.w  d0,a2
        cmpi.b  #1,d0
        bne.s   @fix
        lea     253(a2),a2
        bra.s   @step

@clear: movea.l 4(sp),a2                ; the basepage's lengths and starts
        lea     12(a2),a2
        move.l  #TEXT,(a2)+
        add.l   #TEXT,d1
        move.l  d1,(a2)+
        move.l  #DATA,(a2)+
        move.l  a4,(a2)+
        move.l  #BSS,(a2)+
@zero:  clr.w   (a4)+                   ; TOS has cleared all that the relocations have not touched
        cmpa.l  a1,a4
        bcs.s   @zero
        jmp     (a3)

@gamma: moveq   #1,d0
@more:  bsr.s   @bit
        bcc.s   @got
        bsr.s   @bit
        addx.w  d0,d0
        bra.s   @more
@bit:   add.b   d2,d2
        bne.s   @got
        move.b  (a0)+,d2
        addx.b  d2,d2
@got:   rts
@stream:
