; The driver that the host cartridge offers a TOS. It is copied out of this ROM, so it must run at any address.
;
; Each hook shows its call to the host, with interrupts masked so that no other call gets in between, and then does as
; the host's verdict says. A TOS keeps a caller's registers, so the hooks do too.

CARTRIDGE_ARGUMENTS = $FA0100
CARTRIDGE_COMMAND = $FA010C
CARTRIDGE_RESULT = $FA0110
CARTRIDGE_VERDICT = $FA0114
OLD_GEMDOS = $FA0118
OLD_BIOS = $FA011C
OLD_XBIOS = $FA0120
REPORT_EXCEPTION = $102
HOOK_TOS = $120
SHOW_GEMDOS = $121
SHOW_BIOS = $122
SHOW_XBIOS = $123
FINISH_PEXEC = $124

cartridge_driver:
        bra.w   @start
        bra.w   @gemdos
        bra.w   @bios
        bra.w   @xbios
@crash: move.w  #REPORT_EXCEPTION,CARTRIDGE_COMMAND
        bra.s   @crash

@start: move.w  #HOOK_TOS,CARTRIDGE_COMMAND
        rts

@bios:  move.l  OLD_BIOS,-(sp)
        move.w  #SHOW_BIOS,d0
        bra.s   @show
@xbios: move.l  OLD_XBIOS,-(sp)
        move.w  #SHOW_XBIOS,d0
        bra.s   @show
@gemdos:
        move.l  OLD_GEMDOS,-(sp)
        move.w  #SHOW_GEMDOS,d0
@show:  move.w  sr,-(sp)
        move.l  a0,-(sp)
        lea     10+6(sp),a0
        btst    #5,10(sp)
        bne.s   @found
        move.l  usp,a0
@found: ori.w   #$0700,sr
        move.l  a0,CARTRIDGE_ARGUMENTS
        move.w  d0,CARTRIDGE_COMMAND
@obey:  move.l  CARTRIDGE_RESULT,d0
        tst.w   CARTRIDGE_VERDICT
        bmi.s   @pexec
        bne.s   @answer
        movea.l (sp)+,a0
        move.w  (sp)+,sr
        rts                             ; into the old handler
@answer:
        movea.l (sp)+,a0
        addq.l  #6,sp
        rte

; TOS makes the basepage, with the call's command line and environment, and the host loads the program behind it.
@pexec: move.w  4(sp),sr
        movem.l d1-d2/a0-a2,-(sp)
        move.l  12(a0),-(sp)
        move.l  8(a0),-(sp)
        clr.l   -(sp)
        move.l  #$004B0005,-(sp)
        trap    #1
        lea     16(sp),sp
        movem.l (sp)+,d1-d2/a0-a2
        tst.l   d0
        bmi.s   @answer
        ori.w   #$0700,sr
        move.l  a0,CARTRIDGE_ARGUMENTS
        move.l  d0,CARTRIDGE_ARGUMENTS+4
        move.w  #FINISH_PEXEC,CARTRIDGE_COMMAND
        tst.l   CARTRIDGE_RESULT
        bpl.s   @obey
        move.l  CARTRIDGE_RESULT,-(sp)
        move.w  8(sp),sr
        movem.l d1-d2/a1-a2,-(sp)
        move.l  d0,-(sp)
        move.w  #$49,-(sp)              ; Mfree
        trap    #1
        addq.l  #6,sp
        movem.l (sp)+,d1-d2/a1-a2
        move.l  (sp)+,d0
        bra.s   @answer
cartridge_driver_end:
        nop
