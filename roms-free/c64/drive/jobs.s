; The controller: at each tick of the timer it moves the head half a track, or does a job that waits in JOBS.

; Gives the sectors of track A.
        .org $f24b
count_sectors:
        ldx #3
@zone:  cmp zone_ends-1,x
        bcc @found
        dex
        bne @zone
@found: lda zone_sectors,x
        rts

        .org $f2b0
controller:
        tsx
        stx JOB_STACK
        bit VIA2+TIMER_LOW
        jsr enable_overflow
        jmp find_job

        .org $f2be
find_job:
        ldy #5
@next:  lda JOBS,y
        bmi @found
        dey
        bpl @next
        jmp run_mechanism
@found: sty JOB
        lsr
        lda #NOT_READY          ; there is no second drive
        bcs @refuse
        jsr point_at_job
        cmp #JUMP
        beq run_buffer
        jsr motor_on
        lda STEPS
        bne @wait
        lda JOB_KIND
        cmp #BUMP
        beq bump
        ldy #0
        lda (JOB_BLOCK),y
        ldx TRACK
        beq @arrived
        sec
        sbc TRACK
        beq @arrived
        asl
        sta STEPS
        lda (JOB_BLOCK),y
        sta TRACK
@wait:  jmp run_mechanism
@refuse:
        jmp end_job
@arrived:
        lda (JOB_BLOCK),y
        jsr count_sectors
        sta SECTORS
        lda MECHANISM
        and #$ff^DENSITY
        ora zone_densities,x
        sta MECHANISM
        lda JOB_KIND
        cmp #EXECUTE
        beq run_buffer
        jmp look_around

run_buffer:
        jmp (BUFFER)

; Drives the head against its stop, where the stepper's phase is 0.
bump:   lda MECHANISM
        and #$ff^STEPPER
        sta MECHANISM
        lda #-92
        sta STEPS
        lda #1
        sta TRACK
        jmp end_job

enable_overflow:
        lda VIA2+CONTROL
        ora #$0e
        sta VIA2+CONTROL
        rts

zone_densities:
        .byte $00, $20, $40, $60

; Points BUFFER and JOB_BLOCK at those of JOB, and gives its kind.
        .org $f393
point_at_job:
        ldy JOB
        tya
        asl
        adc #JOB_BLOCKS
        sta JOB_BLOCK
        tya
        adc #>FIRST_BUFFER
        sta BUFFER+1
        lda JOBS,y
        and #$78
        sta JOB_KIND
        ldy #0
        sty BUFFER
        sty JOB_BLOCK+1
        ora #0
        rts

; Reads whichever header comes next, to learn where the head really is and whose disk this is.
        .org $f3b1
look_around:
        lda #90
        sta TRIES
@next:  jsr await_sync
@byte:  bvc @byte
        clv
        lda HEAD
        sta RAW_HEADER,y
        iny
        cpy #8
        bne @byte
        lda RAW_HEADER
        cmp #$52                ; how a header's mark starts
        beq @header
        dec TRIES
        bne @next
        lda #NO_HEADER
        bne @failed
@header:
        jsr decode_header
        jsr sum_header
        cmp HEADER_SUM
        beq @good
        lda #BAD_HEADER
@failed:
        jmp end_job
@good:  ldx TRACK
        lda HEADER_TRACK
        sta TRACK
        lda JOB_KIND
        cmp #SEEK
        beq adopt_id
        lda HEADER_ID
        eor DISK_ID
        bne @other
        lda HEADER_ID+1
        eor DISK_ID+1
        beq transfer
@other: lda #WRONG_ID
        bne @failed

        .org $f410
adopt_id:
        lda HEADER_ID
        sta DISK_ID
        lda HEADER_ID+1
        sta DISK_ID+1
        .org $f418
job_done:
        lda #DONE
        jmp end_job

; If the head's place was not known, in X, it may have to move first.
transfer:
        txa
        bne @here
        tay
        lda (JOB_BLOCK),y
        beq @here
        cmp TRACK
        beq @here
        jmp run_mechanism
@here:  lda JOB_KIND
        jmp choose_transfer

sum_header:
        lda HEADER_ID
        eor HEADER_ID+1
        eor HEADER_TRACK
        eor HEADER_SECTOR
        rts

; From RAW_HEADER to HEADER_ID and its neighbours.
        .org $f497
decode_header:
        jmp unpack_header

        .org $f4ca
choose_transfer:
        cmp #READ
        beq read_block
        jmp write_or_verify

        .org $f4d1
read_block:
        jsr find_data
        .org $f4d4
@page:  bvc @page
        clv
        lda HEAD
        sta (BUFFER),y
        iny
        bne @page
        ldy #$ba
@rest:  bvc @rest
        clv
        lda HEAD
        sta OVERFLOW,y
        iny
        bne @rest
        .org $f4ed
        jsr decode_buffer
        lda #NO_DATA
        ldx FOUND_MARK
        cpx DATA_MARK
        bne @end
        jsr sum_buffer
        cmp DATA_SUM
        beq block_read
        lda #BAD_DATA
@end:   jmp end_job

        .org $f505
block_read:
        jmp job_done

; Waits for the sync mark of the job's data.
        .org $f50a
find_data:
        jsr find_header
        jmp await_sync

; Waits until the job's header has passed.
        .org $f510
find_header:
        lda DISK_ID
        sta HEADER_ID
        lda DISK_ID+1
        sta HEADER_ID+1
        ldy #0
        lda (JOB_BLOCK),y
        sta HEADER_TRACK
        iny
        lda (JOB_BLOCK),y
        sta HEADER_SECTOR
        jmp find_given_header

        .org $f527
find_given_header:
        jsr sum_header
        sta HEADER_SUM
        jsr encode_header
        ldx #90
@next:  jsr await_sync
@byte:  bvc @byte
        clv
        lda HEAD
        cmp RAW_HEADER,y
        bne @other
        iny
        cpy #8
        bne @byte
        rts
@other: dex
        bne @next
        lda #NO_HEADER
        jmp end_job

; Returns within a sync mark, with Y and V clear. Without one for 20 milliseconds, the job ends.
        .org $f556
await_sync:
        lda #$d0
        sta VIA1+TIMER_HIGH
        ldy #0
@wait:  bit VIA1+TIMER_HIGH
        bpl no_sync
        bit MECHANISM
        bmi @wait
        lda HEAD
        clv
        rts

        .org $f56e
write_or_verify:
        cmp #WRITE
        beq write_block
        jmp verify_block

        .org $f575
write_block:
        lda MECHANISM
        and #WRITABLE
        bne @allowed
        lda #PROTECTED
        jmp end_job
@allowed:
        jsr sum_and_encode
        jsr find_header
        ldx #9                  ; the gap
@gap:   bvc @gap
        clv
        dex
        bne @gap
        dex
        stx VIA2+DIRECTION_A
        stx HEAD
        lda #WRITING
        sta VIA2+CONTROL
        ldx #5
@sync:  bvc @sync
        clv
        dex
        bne @sync
        ldy #$bb
@first: lda OVERFLOW,y
@one:   bvc @one
        clv
        sta HEAD
        iny
        bne @first
@rest:  lda (BUFFER),y
@two:   bvc @two
        clv
        sta HEAD
        iny
        bne @rest
@last:  bvc @last
        jsr start_reading
        jmp job_done

no_sync:
        lda #NO_SYNC
        jmp end_job

sum_and_encode:
        jsr sum_buffer
        sta DATA_SUM
        jmp encode_buffer

        .org $f5e9
sum_buffer:
        lda #0
        tay
@next:  eor (BUFFER),y
        iny
        bne @next
        rts

        .org $f5f2
        jmp restore_buffer

verify_block:
        jsr sum_and_encode
        jsr find_data
        ldy #$bb
@first: bvc @first
        clv
        lda HEAD
        cmp OVERFLOW,y
        bne @differs
        iny
        bne @first
@rest:  bvc @rest
        clv
        lda HEAD
        cmp (BUFFER),y
        bne @differs
        iny
        cpy #$fd                ; what follows the checksum is only padding
        bne @rest
        jmp job_done
@differs:
        lda #MISMATCH
        jmp end_job
