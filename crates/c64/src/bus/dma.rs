//! The REU's turn on the bus. It stops the CPU and moves a byte in each cycle, giving way to the VIC-II.

use super::Bus;
use crate::expansion::Reu;
use crate::expansion::reu::Transfer;

impl Bus {
    /// Runs a whole transfer. Meanwhile the REU is off the bus, so it does not answer at its own registers.
    #[inline(never)]
    pub(super) fn run_transfer(&mut self) {
        self.transfer_is_due = false;
        let Some(mut reu) = self.reu.take() else { return };
        let start = self.clock - self.stalled;
        let (is_complete, has_mismatch) = self.move_bytes(&mut reu);
        reu.finish(is_complete, has_mismatch, self.clock);
        self.stalled = self.clock - start;
        self.reu = Some(reu);
        self.guard_writes();
    }

    /// Tells whether the last byte was reached, and whether a comparison failed.
    fn move_bytes(&mut self, reu: &mut Reu) -> (bool, bool) {
        loop {
            let address = reu.computer_address();
            let mut differs = false;
            match reu.transfer() {
                Transfer::Stash => reu.store(self.read_for_reu(address)),
                Transfer::Fetch => self.write_for_reu(address, reu.load()),
                Transfer::Swap => {
                    let (ours, theirs) = (self.read_for_reu(address), reu.load());
                    reu.store(ours);
                    self.write_for_reu(address, theirs);
                }
                Transfer::Verify => differs = self.read_for_reu(address) != reu.load(),
            }
            if reu.count() {
                return (true, differs);
            } else if differs {
                // It notices a cycle late, by when it has compared the next byte too.
                let next_is_equal = self.read_for_reu(reu.computer_address()) == reu.load();
                return (reu.is_at_last_byte() && next_is_equal, true);
            }
        }
    }

    fn read_for_reu(&mut self, address: u16) -> u8 {
        self.wait_for_vic(0xff);
        self.run_due_cias();
        let value = self.memory.read(address).unwrap_or_else(|| self.read_device(address));
        self.finish_access(address, value, false);
        value
    }

    fn write_for_reu(&mut self, address: u16, value: u8) {
        self.run_vic();
        if self.vic.ba_cycles() > 1 {
            self.wait_for_vic(0xff);
        }
        self.vic_event = self.vic.next_event();
        self.run_due_cias();
        self.store(address, value);
        self.finish_access(address, value, true);
    }
}
