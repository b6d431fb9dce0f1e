; fn petri_write(text: *const u8, length: u8)
petri_write:
        move.l  a2,-(sp)                ; TOS may change a2
        move.l  d0,-(sp)
        moveq   #0,d0
        move.b  d1,d0
        move.l  d0,-(sp)
        pea     $400001                 ; Fwrite to standard output
        trap    #1
        lea     12(sp),sp
        movea.l (sp)+,a2
        rts

; fn petri_mask_interrupts() -> u8, the old high byte of the status register
petri_mask_interrupts:
        move.w  sr,-(sp)
        ori.w   #$0700,sr
        move.b  (sp)+,d0
        rts

; fn petri_restore_interrupts(state: u8)
petri_restore_interrupts:
        move.b  d0,-(sp)
        move.w  (sp)+,sr
        rts
