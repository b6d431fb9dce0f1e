//! How a program starts and ends.

/// Makes a function the program's `main`. It returns the exit status as a `u8`, or nothing for 0.
///
/// This also provides the panic handler, which prints the message and its place, and exits with 101.
///
/// On the host, `entry!(main)` runs the function natively, which suits a program that only computes and prints.
/// `entry!(main, machine = st)` or `c64` starts the package on that machine instead, so that `cargo run` plays it.
#[macro_export]
macro_rules! entry {
    ($main:path) => {
        $crate::entry!(@both $main, $crate::__private::run(|| $crate::__private::Status::status($main())));
    };
    ($main:path, machine = $machine:ident) => {
        $crate::entry!(@both $main, {
            // This counts as a use, without linking code that needs the machine.
            const _: () = { let _ = $main; };
            $crate::__private::launch(env!("CARGO_MANIFEST_DIR"), stringify!($machine))
        });
    };
    (@both $main:path, $on_host:expr) => {
        #[cfg(target_os = "none")]
        const _: () = {
            $crate::assembly!($crate::__private::START);

            #[unsafe(no_mangle)]
            extern "C" fn petri_main() -> u8 {
                $crate::__private::Status::status($main())
            }

            #[panic_handler]
            fn panic(info: &::core::panic::PanicInfo) -> ! {
                $crate::__private::panic(info)
            }
        };

        #[cfg(all(not(target_os = "none"), not(test)))]
        const _: () = {
            #[unsafe(export_name = "main")]
            extern "C" fn host_main() -> i32 {
                $on_host
            }
        };
    };
}

/// What `main` can return.
pub trait Status {
    /// The exit status.
    fn status(self) -> u8;
}

impl Status for u8 {
    fn status(self) -> u8 {
        self
    }
}

impl Status for () {
    fn status(self) -> u8 {
        0
    }
}

/// Ends the program at once, with this status.
pub fn exit(status: u8) -> ! {
    platform::petri_exit(status)
}

const PANIC_STATUS: u8 = 101;

#[cfg(target_os = "none")]
pub mod platform {
    use core::fmt::Arguments;
    use core::panic::{PanicInfo, PanicMessage};

    use super::PANIC_STATUS;
    use crate::print::{print, write};
    use crate::{Shared, assembly};

    /// The status of a crash, as when the machine reports one.
    const CRASH_STATUS: u8 = 3;

    macro_rules! routines {
        ($start:literal $($more:literal)*) => {
            pub const START: &str = include_str!($start);
            $(assembly!(include_str!($more));)*
        };
    }

    #[cfg(target_arch = "m68k")]
    routines!("st-start.s" "st-support.s" "st-heap.s");
    #[cfg(target_arch = "avr")]
    routines!("c64-start.s" "c64-support.s" "c64-heap.s" "c64-stack.s" "c64-push.s");

    unsafe extern "C" {
        pub(super) safe fn petri_exit(status: u8) -> !;
    }

    #[cold]
    pub fn panic(info: &PanicInfo) -> ! {
        static PANICKING: Shared<bool> = Shared::new(false);
        if !PANICKING.update(|_| true) {
            if let Some(place) = info.location() {
                write(b"panicked at ");
                write(place.file().as_bytes());
                [place.line(), place.column()].into_iter().for_each(|number| write_number(number as u16));
            }
            write(b":\n");
            print_message(&info.message());
            write(b"\n");
        }
        petri_exit(PANIC_STATUS)
    }

    /// Formatting the message as an argument would make `core::fmt::write` recursive in every program, which doubles
    /// its size on the C64.
    fn print_message(message: &PanicMessage) {
        if size_of::<PanicMessage>() == size_of::<&Arguments>() {
            // SAFETY: a `PanicMessage` of this size is `core`'s wrapper of one `&Arguments`. The test programs that
            // panic hold each toolchain to that.
            print(**unsafe { &*core::ptr::from_ref(message).cast::<&Arguments>() });
        } else {
            print(format_args!("{message}"));
        }
    }

    /// Writes `:number`. `Display` for `u32` would cost every C64 program a kilobyte.
    #[inline(never)]
    fn write_number(mut number: u16) {
        write(b":");
        let whole = number;
        for &place in core::hint::black_box(&[10_000, 1000, 100, 10, 1][..]) {
            let mut digit = b'0';
            while number >= core::hint::black_box(place) {
                (number, digit) = (number - place, digit + 1);
            }
            if whole >= place {
                write(&[digit]);
            }
        }
    }

    /// Where the compiler sends `core::intrinsics::abort`.
    #[unsafe(no_mangle)]
    extern "C" fn petri_abort() -> ! {
        write(b"aborted\n");
        petri_exit(CRASH_STATUS)
    }
}

#[cfg(not(target_os = "none"))]
pub mod platform {
    use std::io::Write;

    pub(super) fn petri_exit(status: u8) -> ! {
        let _ = std::io::stdout().flush();
        std::process::exit(status.into())
    }

    pub fn launch(package: &str, machine: &str) -> ! {
        let mut petri = std::process::Command::new("petri");
        petri.args(["run", package, "--machine", machine]).args(std::env::args_os().skip(1));
        let status = petri.status().inspect_err(|error| eprintln!("cannot start `petri`: {error}. Is it on the PATH?"));
        petri_exit(status.ok().and_then(|status| status.code()).unwrap_or(2) as u8)
    }

    pub fn run(main: fn() -> u8) -> ! {
        petri_exit(std::panic::catch_unwind(main).unwrap_or(super::PANIC_STATUS))
    }
}
