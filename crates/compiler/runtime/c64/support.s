; fn petri_mask_interrupts() -> u8, the old status register
petri_mask_interrupts:
        php
        sei
        pla
        rts

; fn petri_restore_interrupts(state: u8)
petri_restore_interrupts:
        pha
        plp
        rts
