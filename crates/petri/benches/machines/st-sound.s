; Three tones, one with noise and one with the envelope, before another ST guest.

sound:  move.l #$00001c00,$ff8800
        move.l #$01000100,$ff8800
        move.l #$0200be00,$ff8800
        move.l #$04005f00,$ff8800
        move.l #$06000800,$ff8800
        move.l #$0700d800,$ff8800
        move.l #$08000d00,$ff8800
        move.l #$09001000,$ff8800
        move.l #$0a000b00,$ff8800
        move.l #$0b00f000,$ff8800
        move.l #$0d000a00,$ff8800
