; Recursion uses the CPU's stack, which is quick. When that runs low, its contents move to the software stack, and come
; back when the function that noticed returns. So depth is limited only by memory.

; Called on entry to a recursive function. Keeps A and Y.
petri_spill_stack:
        php
        sei
        sta petri_resume@a+1
        sty petri_resume@y+1
        pla
        sta petri_resume@flags+1
        pla
        sta @low+1
        pla
        sta @high+1
        tsx
        txa
        eor #$ff
        sec
        adc petri_exit@stack+1          ; the bytes that the program has pushed
        sta @count+1
        ora #1                          ; with their count, and even
        eor #$ff
        jsr petri_grow_stack
        ldy #0
        lda @count+1
        bne @store
@move:  pla
        iny
@store: sta (__stack),y
@count: cpy #0
        bne @move
        lda #>(petri_refill_stack-1)
        pha
        lda #<(petri_refill_stack-1)
        pha
@high:  lda #0
        pha
@low:   lda #0
        pha
petri_resume:
@flags: lda #0
        pha
@a:     lda #0
@y:     ldy #0
        plp
        rts

petri_refill_stack:
        php
        sei
        sta petri_resume@a+1
        sty petri_resume@y+1
        pla
        sta petri_resume@flags+1
        ldy #0
        lda (__stack),y
        tay
        ora #1
        sta @size+1
@move:  lda (__stack),y
        pha
        dey
        bne @move
@size:  lda #0
        jsr petri_shrink_stack
        jmp petri_resume

; Moves the software stack down by 256 - A.
petri_grow_stack:
        clc
        adc __stack
        bcs @low
        dec __stack+1
@low:   sta __stack
        cmp #<__stack_limit
        lda __stack+1
        sbc #>__stack_limit
        bcc petri_stack_overflow
        rts

; Moves it up by A + 1.
petri_shrink_stack:
        sec
        adc __stack
        sta __stack
        bcc @done
        inc __stack+1
@done:  rts
