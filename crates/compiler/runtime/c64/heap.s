; fn petri_heap_start() -> *mut u8
petri_heap_start:
        lda #<__heap_start
        ldx #>__heap_start
        rts

; fn petri_heap_end() -> usize
petri_heap_end:
        lda #<__heap_end
        ldx #>__heap_end
        rts
