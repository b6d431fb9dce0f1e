; For functions that save too much across a call for the CPU's stack. Both keep X and Y, and the push keeps A.
petri_push:
        pha
        lda #$fe
        jsr petri_grow_stack
        tya
        ldy #1
        sta (__stack),y
        dey
        pla
        sta (__stack),y
        pha
        iny
        lda (__stack),y
        tay
        pla
        rts

petri_pop:
        tya
        ldy #1
        sta (__stack),y
        dey
        lda (__stack),y
        pha
        iny
        lda (__stack),y
        tay
        lda #1
        jsr petri_shrink_stack
        pla
        rts
