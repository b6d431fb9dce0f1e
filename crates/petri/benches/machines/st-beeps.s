; A tone for 50 frames and none for the next 50. A line is printed as each tone starts.

        move.l #$00006400,$ff8800
        move.l #$0700fe00,$ff8800
beep:   move.l #$08000f00,$ff8800
        move.w #10,-(a7)
        move.w #2,-(a7)         ; Cconout
        trap #1
        addq.l #4,a7
        bsr.s pause
        move.l #$08000000,$ff8800
        bsr.s pause
        bra.s beep
pause:  moveq #49,d3
@frame: stop #$2300
        dbra d3,@frame
        rts
