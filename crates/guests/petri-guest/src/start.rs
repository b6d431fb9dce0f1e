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
            let (binary, features) = (option_env!("CARGO_BIN_NAME"), $crate::__private::features!());
            $crate::__private::launch(env!("CARGO_MANIFEST_DIR"), stringify!($machine), binary, features)
        });
    };
    (@both $main:path, $on_host:expr) => {
        #[cfg(target_os = "none")]
        const _: () = {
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
    use crate::Shared;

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

}

#[cfg(not(target_os = "none"))]
pub mod platform {
    use std::io::Write;

    pub(super) fn petri_exit(status: u8) -> ! {
        let _ = std::io::stdout().flush();
        std::process::exit(status.into())
    }

    #[cfg(petri_without_cargo)]
    pub use core::concat as features;
    #[cfg(not(petri_without_cargo))]
    pub use features::enabled as features;

    /// Has Petri build and run the program that Cargo has just built for the host.
    pub fn launch(package: &str, machine: &str, binary: Option<&str>, features: &str) -> ! {
        let is_example = std::env::current_exe().is_ok_and(|path| path.with_file_name("").ends_with("examples"));
        let mut petri = std::process::Command::new("petri");
        petri.args(["run", package, "--machine", machine, "--no-default-features", "--features", features]);
        petri.args(binary.iter().flat_map(|binary| [if is_example { "--example" } else { "--bin" }, binary]));
        petri.args(std::env::args_os().skip(1));
        let status = petri.status().inspect_err(|error| eprintln!("cannot start `petri`: {error}. Is it on the PATH?"));
        petri_exit(status.ok().and_then(|status| status.code()).unwrap_or(2) as u8)
    }

    pub fn run(main: fn() -> u8) -> ! {
        petri_exit(std::panic::catch_unwind(main).unwrap_or(super::PANIC_STATUS))
    }
}
